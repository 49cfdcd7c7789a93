package model

// Lessons lists the tours.
var Lessons []*Lesson
