# mclust as a contender: TASK FILE COLUMNS K. Prints seconds and a log-likelihood.
suppressMessages(library(mclust))
given <- commandArgs(trailingOnly = TRUE)
d <- as.integer(given[3])
k <- as.integer(given[4])
rows <- matrix(readBin(given[2], "double", file.size(given[2]) / 8), ncol = d)
iterations <- 6
model <- if (d == 1) "V" else "VVV"
data <- drop(rows)

if (given[1] == "default") {
  set.seed(0)
  seconds <- system.time(fit <- Mclust(data, G = k, modelNames = model, verbose = FALSE))[["elapsed"]]
  answer <- fit$loglik
} else {
  variance <- list(modelName = model, d = d, G = k, sigmasq = rep(1, k), cholsigma = array(diag(d), c(d, d, k)))
  start <- list(pro = rep(1 / k, k), mean = drop(t(rows[1:k, , drop = FALSE])), variance = variance)
  z <- estep(data, model, start)$z
  run <- function(n) suppressWarnings(me(data, model, z, control = emControl(tol = 0, itmax = n)))
  # The difference of two runs leaves out the setting up.
  short <- system.time(run(1))[["elapsed"]]
  seconds <- (system.time(fit <- run(iterations))[["elapsed"]] - short) / (iterations - 1)
  answer <- fit$loglik
}
cat(sprintf("%.17g %.17g\n", seconds, answer))
