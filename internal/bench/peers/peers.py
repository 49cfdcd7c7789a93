"""scikit-learn and NumPy as contenders: TASK FILE COLUMNS NUMBER [TARGET]. Prints seconds and an answer."""
import sys
import time

import numpy as np
from sklearn.mixture import GaussianMixture

ITERATIONS = 6
task, path, d, number = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
rows = np.ascontiguousarray(np.fromfile(path).reshape(d, -1).T)


def best_of(runs, call):
    laps = []
    for _ in range(runs):
        began = time.perf_counter()
        value = call()
        laps.append(time.perf_counter() - began)
    return min(laps), value


def mixture(runs, **settings):
    seconds, model = best_of(runs, lambda: GaussianMixture(number, random_state=0, **settings).fit(rows))
    return seconds, model.score(rows) * len(rows)


if task == "iterate":
    start = dict(weights_init=np.full(number, 1 / number), means_init=rows[:number], tol=0, reg_covar=0,
                 precisions_init=np.tile(np.eye(d), (number, 1, 1)), init_params="random_from_data")
    # The difference of two runs leaves out the setting up.
    short, _ = mixture(2, max_iter=1, **start)
    seconds, answer = mixture(2, max_iter=ITERATIONS, **start)
    print((seconds - short) / (ITERATIONS - 1), answer)
elif task == "default":
    print(*mixture(3))
elif task == "reach":
    # Only the loosest tolerance that gets there is charged.
    for power in range(8, 14):
        seconds, answer = mixture(1, tol=10.0**-power, max_iter=100_000)
        if answer >= float(sys.argv[5]):
            break
    print(seconds, answer)
else:
    x, y = rows.T.copy()
    seconds, w = best_of(3, lambda: np.polyfit(x, y, number))
    print(seconds, np.sqrt(np.mean((y - np.polyval(w, x)) ** 2)))
