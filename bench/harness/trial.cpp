#include "harness/workload.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <thread>

#if defined(WEFT_BACKEND_CUDA)
#include <cuda_runtime_api.h>
#endif

namespace bench {
namespace {

struct RegisteredPeer {
  std::string name;
  Prepare prepare;
};

std::multimap<std::string, RegisteredPeer> &peers_by_problem() {
  static std::multimap<std::string, RegisteredPeer> peers;
  return peers;
}

double seconds_for(const Call &call, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int k = 0; k < calls; ++k)
    call();
  wait_for_all();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median time of one call. Quick calls are timed in batches, back to back, and slow ones are
/// sampled fewer times.
double median_seconds(const Call &call) {
  constexpr double batch_seconds = 0.5e-3, budget_seconds = 0.15;
  constexpr std::size_t fewest_samples = 3, most_samples = 21;

  int batch = 1;
  while (seconds_for(call, batch) < batch_seconds)
    batch *= 2;

  std::vector<double> samples;
  double spent = 0;
  while (samples.size() < fewest_samples ||
         (samples.size() < most_samples && spent < budget_seconds)) {
    samples.push_back(seconds_for(call, batch));
    spent += samples.back();
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2] / batch;
}

bool agree(const Digest &a, const Digest &b, double tolerance) {
  return std::ranges::equal(a, b, [tolerance](double x, double y) {
    return std::abs(x - y) <= tolerance * std::max(std::abs(x), std::abs(y));
  });
}

void print_digest(const std::string &name, const Digest &digest) {
  std::fprintf(stderr, "  %s:", name.c_str());
  for (const double number : digest)
    std::fprintf(stderr, " %.17g", number);
  std::fputc('\n', stderr);
}

} // namespace

void add_peer(std::string problem_type, std::string name, Prepare prepare) {
  peers_by_problem().emplace(std::move(problem_type),
                             RegisteredPeer{std::move(name), std::move(prepare)});
}

void wait_for_all() {
#if defined(WEFT_BACKEND_CUDA)
  if (const cudaError_t status = cudaDeviceSynchronize(); status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
#endif
}

std::vector<Implementation> Trial::peers(const std::string &problem_type, const void *problem) {
  std::vector<Implementation> found;
  for (const auto &[type, peer] : peers_by_problem())
    if (type == problem_type)
      found.push_back({peer.name, [prepare = peer.prepare, problem] { return prepare(problem); }});
  return found;
}

void Trial::compare(const std::vector<Implementation> &all, const Check &check) {
  Digest reference;
  for (const Implementation &implementation : all) {
    const Call call = implementation.prepare();
    check.reset();
    wait_for_all();
    call();
    wait_for_all();
    const Digest digest = check.digest();
    if (&implementation == &all.front())
      reference = digest;
    const bool agrees = agree(digest, reference, check.tolerance);
    if (!agrees) {
      agreed_ = false;
      std::fprintf(stderr, "%s: the results differ\n", name_.c_str());
      print_digest(all.front().name, reference);
      print_digest(implementation.name, digest);
    }

    // Lets the idle threads of another runtime stop spinning.
    if (!on_gpu)
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
    std::printf(R"({"workload": "%s", "implementation": "%s", "microseconds": %.4f, "agrees": %s})"
                "\n",
                name_.c_str(), implementation.name.c_str(), 1e6 * median_seconds(call),
                agrees ? "true" : "false");
    std::fflush(stdout);
  }
}

void Trial::record(const std::string &quantity, double value) const {
  std::printf(R"({"workload": "%s", "quantity": "%s", "value": %g})"
              "\n",
              name_.c_str(), quantity.c_str(), value);
}

} // namespace bench
