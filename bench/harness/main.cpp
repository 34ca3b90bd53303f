// benchmark FILTER LOG2_CACHED LOG2_LARGE [PEER_MODULE...]
//
// Runs the workloads whose names the regular expression matches. scripts/benchmark is its front.
#include "harness/workload.hpp"

#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <exception>
#include <regex.h>
#include <string>

namespace bench {

std::vector<const Workload *> &workloads() {
  static std::vector<const Workload *> all;
  return all;
}

Workload::Workload(std::string name, Runs runs, void (*run)(Trial &))
    : name(std::move(name)), runs(runs), run(run) {
  workloads().push_back(this);
}

namespace {

struct Options {
  regex_t filter;
  Index cached, large;
};

bool run(const Workload &workload, const std::string &name, Index elements,
         const Options &options) {
  if (regexec(&options.filter, name.c_str(), 0, nullptr, 0) != 0)
    return true;
  try {
    Trial trial(name, elements);
    workload.run(trial);
    return trial.agreed();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
    return false;
  }
}

bool run_all(const Options &options) {
  std::ranges::stable_partition(
      workloads(), [](const Workload *each) { return each->runs == Workload::Runs::first; });
  bool good = true;
  for (const Workload *workload : workloads()) {
    if (workload->runs == (on_gpu ? Workload::Runs::cpu_only : Workload::Runs::gpu_only))
      continue;
    if (on_gpu || workload->runs == Workload::Runs::large) {
      good &= run(*workload, workload->name, options.large, options);
    } else if (workload->runs != Workload::Runs::streaming) {
      good &= run(*workload, workload->name, options.cached, options);
    } else {
      good &= run(*workload, workload->name + ", in cache", options.cached, options);
      good &= run(*workload, workload->name + ", in memory", options.large, options);
    }
  }
  return good;
}

} // namespace
} // namespace bench

int main(int argc, char **argv) {
  constexpr int first_module = 4;
  bench::Options options{};
  if (argc < first_module || regcomp(&options.filter, argv[1], REG_EXTENDED | REG_NOSUB) != 0) {
    std::fprintf(stderr, "usage: %s FILTER LOG2_CACHED LOG2_LARGE [PEER_MODULE...]\n", argv[0]);
    return 2;
  }
  options.cached = bench::Index{1} << std::stoi(argv[2]);
  options.large = bench::Index{1} << std::stoi(argv[3]);
  for (int k = first_module; k < argc; ++k)
    if (dlopen(argv[k], RTLD_NOW) == nullptr) {
      std::fprintf(stderr, "%s\n", dlerror());
      return 2;
    }
  return bench::run_all(options) ? 0 : 1;
}
