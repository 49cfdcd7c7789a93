package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/likely/likely/internal/dataset"
	"github.com/likely/likely/internal/dataset/demo"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/model"
)

func completeDemos(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, d := range demo.All {
		names = append(names, cobra.CompletionWithDesc(d.Name, d.About))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeLessons(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	for _, lesson := range model.Lessons {
		names = append(names, cobra.CompletionWithDesc(lesson.Name, lesson.Title))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeFlags goes by the placeholder in each flag's usage.
func (r *request) completeFlags(command *cobra.Command) {
	_ = command.RegisterFlagCompletionFunc("demo", completeDemos)
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		switch placeholder, _ := pflag.UnquoteUsage(flag); {
		case placeholder == "COLUMN":
			_ = command.RegisterFlagCompletionFunc(flag.Name, r.completeColumns)
		case strings.Contains(placeholder, "|") && placeholder == strings.ToLower(placeholder):
			_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(strings.Split(placeholder, "|"), cobra.ShellCompDirectiveNoFileComp))
		}
	})
}

// completeColumns reads only the start of the file.
func (r *request) completeColumns(command *cobra.Command, given []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	if r.spec.Demo != nil {
		for _, name := range r.spec.Demo.Columns {
			names = append(names, earlier+name)
		}
	}
	if info, err := os.Stat(append(given, "")[0]); err != nil || !info.Mode().IsRegular() {
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	if name, file, err := r.open(given[0]); err == nil {
		defer file.Close()
		_ = dataset.Stream(command.Context(), name, file, r.spec.Read.Dataset(), func(batch *dataset.Table) error {
			for _, column := range batch.Columns {
				if column.Kind != dataset.Text {
					names = append(names, earlier+text.Clean(column.Name))
				}
			}
			return errors.New("the first rows are enough")
		})
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
