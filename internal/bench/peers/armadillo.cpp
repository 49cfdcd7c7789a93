// Armadillo as a contender: iterate FILE COLUMNS K. Prints seconds for an iteration and a log-likelihood.
#include <armadillo>
#include <cstdio>

const int iterations = 6;

template <class Model, class Covariances>
void race(const arma::mat& rows, int k, const Covariances& unit) {
  Model model;
  auto fastest = [&](int n) {
    double best = 1e300;
    for (int run = 0; run < 3; run++) {
      model.set_params(rows.head_cols(k), unit, arma::rowvec(k, arma::fill::value(1.0 / k)));
      arma::wall_clock clock;
      clock.tic();
      model.learn(rows, k, arma::eucl_dist, arma::keep_existing, 0, n, 1e-300, false);
      best = std::min(best, clock.toc());
    }
    return best;
  };
  // The difference of two runs leaves out the setting up.
  double brief = fastest(1), whole = fastest(iterations);
  std::printf("%.17g %.17g\n", (whole - brief) / (iterations - 1), model.sum_log_p(rows));
}

int main(int, char** given) {
  int d = std::atoi(given[3]), k = std::atoi(given[4]);
  arma::mat rows;
  rows.load(given[2], arma::raw_binary);
  rows = arma::reshape(rows, rows.n_elem / d, d).t();
  if (d == 1) {
    race<arma::gmm_diag>(rows, k, arma::mat(1, k, arma::fill::ones));
  } else {
    arma::cube unit(d, d, k);
    unit.each_slice() = arma::eye(d, d);
    race<arma::gmm_full>(rows, k, unit);
  }
}
