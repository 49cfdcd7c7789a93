"""Reads FILE, fits DEGREE and prints sigma."""
import sys

import numpy as np
from sklearn.linear_model import LinearRegression

x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1).T
powers = np.vander(x, int(sys.argv[2]) + 1)[:, :-1]
print(np.sqrt(np.mean((y - LinearRegression().fit(powers, y).predict(powers)) ** 2)))
