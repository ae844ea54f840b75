// Solves A x = b by conjugate gradients, for a symmetric positive definite matrix A in a Matrix
// Market file. b is chosen so that the answer is all ones.
//
//   conjugate_gradients examples/heat.mtx
#include <gpuassay/gpuassay.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace {

using namespace gpuassay;
using Vector = Buffer<float>;

struct System {
  SparseMatrix matrix;
  Vector diagonal;
};

/// A file lists its entries in any order, so the device sorts them into rows.
System read_system(const Context& gpu, const char* path) {
  EdgeList entries = read_graph(path, {.allow_negative_weights = true}).edges;
  const std::size_t listed = entries.sources.size();
  entries.weights.resize(listed, 1);
  std::vector<float> diagonal(entries.nodes);
  for (std::size_t i = 0; i < listed; ++i) {
    if (entries.sources[i] == entries.targets[i]) {
      diagonal[entries.sources[i]] += entries.weights[i];
    } else if (entries.undirected) {  // A symmetric file lists only one triangle.
      entries.sources.push_back(entries.targets[i]);
      entries.targets.push_back(entries.sources[i]);
      entries.weights.push_back(entries.weights[i]);
    }
  }
  if (diagonal.empty() || std::ranges::min(diagonal) <= 0)
    throw std::runtime_error("the matrix is not positive definite: see its diagonal");

  const auto rows = gpu.upload(entries.sources);
  const auto order = Kernel<std::uint32_t>(gpu, {.shape = {rows.size()}, .body = "return i;"})();
  sort_by_key(gpu, rows, order);
  const auto side = static_cast<std::uint32_t>(entries.nodes);
  const Csr csr{side, exclusive_scan(gpu, histogram(gpu, rows, {.bins = side + 1})),
                gather(gpu, gpu.upload(entries.targets), order),
                gather(gpu, gpu.upload(entries.weights), order)};
  return {SparseMatrix(gpu, csr), gpu.upload(diagonal)};
}

double norm(const Context& gpu, const Vector& v) {
  return std::sqrt(gpu.download(dot(gpu, v, v)).front());
}

/// Improves `x`, which starts at zero, and returns the number of iterations.
std::size_t solve(const Context& gpu, const System& system, const Vector& b, const Vector& x) {
  const std::size_t n = b.size();
  const Kernel divide(gpu, {.inputs = {"a", "b"}, .shape = {n}, .body = "return a[i] / b[i];"});
  // Once the answer is exact, the ratios would be 0 / 0.
  const Kernel ratio(gpu, {.inputs = {"a", "b"},
                           .shape = {1},
                           .body = "return select(a[0] / b[0], 0.0, b[0] == 0.0);"});
  const Kernel turn(
      gpu, {.inputs = {"z", "beta", "p"}, .shape = {n}, .body = "return z[i] + beta[0] * p[i];"});

  // The residual r is divided by the diagonal, which is Jacobi's preconditioner.
  const auto r = gpu.allocate<float>(n);
  copy(gpu, b, r);
  const Vector p = divide(r, system.diagonal);
  const Vector rz = dot(gpu, r, p);
  const auto z = gpu.allocate<float>(n);
  const auto step = gpu.allocate<float>(1);

  // One iteration is recorded once. Its scalars stay on the device, so it never waits.
  Batch iteration(gpu);
  const Vector ap = spmv(iteration, system.matrix, p);
  ratio.into(iteration, step, rz, dot(iteration, p, ap));
  axpy(iteration, 1, p, x, {.factor = step});
  axpy(iteration, -1, ap, r, {.factor = step});
  divide.into(iteration, z, r, system.diagonal);
  const Vector next_rz = dot(iteration, r, z);
  ratio.into(iteration, step, next_rz, rz);
  turn.into(iteration, p, z, step, p);
  copy(iteration, next_rz, rz);

  const double enough = 1e-6 * norm(gpu, b);
  std::size_t done = 0;
  for (; done < 10 * n && norm(gpu, r) > enough; done += 10) {
    for (int i = 0; i < 10; ++i) iteration.replay();
  }
  return done;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error("usage: conjugate_gradients MATRIX.mtx");
  const Context gpu;
  const System system = read_system(gpu, arguments[1]);
  const auto x = gpu.allocate<float>(system.matrix.rows());
  fill(gpu, x, 1);
  const Vector b = spmv(gpu, system.matrix, x);
  const double size = norm(gpu, b);
  fill(gpu, x, 0);
  const std::size_t iterations = solve(gpu, system, b, x);

  // The residual that the iteration keeps drifts with rounding, so compute b - A x afresh.
  csrmv(gpu, system.matrix, x, b, {.alpha = -1, .beta = 1});
  const double residual = norm(gpu, b) / size;
  const bool solved = residual < 1e-4;
  std::cout << (solved ? "Solved " : "Could not solve ") << x.size() << " equations in "
            << iterations << " iterations, with a relative residual of " << residual << '\n';
  return solved ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
