// The scopes of a checked program: annotated loops, their iterations, and scratch.
#ifndef WEFT_CHECK_LOOP_HPP
#define WEFT_CHECK_LOOP_HPP

#include <weft/check/checker.hpp>
#include <weft/check/probes.hpp>

#include <mutex>

namespace weft::detail::check {

/// The bytes from a container's first element to its last, or any other object's own.
template <class T> Bytes contents_of(T &object) {
  if constexpr (is_array<T>) {
    const auto &view = ArrayAccess::view(object);
    return {reinterpret_cast<Address>(view.data), view.span() * sizeof(*view.data)};
  } else if constexpr (is_scratch<std::remove_cv_t<T>> || is_sequence<std::remove_cv_t<T>>) {
    return object.size() == 0
               ? Bytes{}
               : Bytes{bytes_of(*object.begin()).begin, object.size() * sizeof(*object.begin())};
  } else {
    return bytes_of(object);
  }
}

/// One run of an annotated loop. Kernels of different host threads take turns.
class Run {
public:
  Run(const Site &site, const char *counters)
      : turn_(mutex()), checker_(shared_checker()), outer_reductions_(checker_.reductions.size()),
        acquired_before_(checker_.acquired), acquired_after_(checker_.acquired) {
    level_ = {&site, counters, checker_.level, checker_.now + 1, 0, 0, {}};
    if (level_.outer == nullptr)
      checker_.kernel_start = level_.start;
  }

  ~Run() {
    checker_.reductions.resize(outer_reductions_);
    checker_.acquired = acquired_after_;
  }

  void reduce(const Reduction &reduction) { reductions_.push_back(reduction); }
  void renew(Bytes variable) { checker_.shadow.forget(variable); }

  /// With no counters, iterations are numbered from zero.
  template <class Body> [[gnu::noinline]] void iterate(Body &body, const Point &counters) {
    level_.iteration = ++checker_.now;
    level_.stack = reinterpret_cast<Address>(__builtin_frame_address(0));
    level_.log.add(checker_.now, counters.rank > 0 ? counters : Point{1, {ordinal_}});
    if (ordinal_++ == 0)
      checker_.reductions.insert(checker_.reductions.end(), reductions_.begin(), reductions_.end());
    const Iteration scope(*this);
    call_in_own_frame(body);
  }

private:
  struct Iteration {
    explicit Iteration(Run &loop) : run(loop) {
      active = &run.checker_;
      run.checker_.level = &run.level_;
    }
    ~Iteration() {
      Checker &checker = run.checker_;
      checker.level = run.level_.outer;
      active = checker.level != nullptr ? &checker : nullptr;
      if (checker.acquired > run.acquired_after_)
        run.acquired_after_ = checker.acquired;
      checker.acquired = run.acquired_before_;
    }
    Run &run;
  };

  template <class Body> [[gnu::noinline]] static void call_in_own_frame(Body &body) { body(); }

  static std::recursive_mutex &mutex() {
    static auto *const only = new std::recursive_mutex;
    return *only;
  }

  /// Never destroyed, as the destructors of static objects may run kernels.
  static Checker &shared_checker() {
    static auto *const only = new Checker;
    return *only;
  }

  std::lock_guard<std::recursive_mutex> turn_;
  Checker &checker_;
  Level level_;
  std::vector<Reduction> reductions_;
  std::size_t outer_reductions_;
  Time acquired_before_, acquired_after_;
  Index ordinal_ = 0;
};

/// What generated code puts around an annotated loop. An inner loop that host code calls is
/// serial, and is not checked.
class Loop {
public:
  constexpr Loop(const Site &site, const char *counters, bool is_kernel) {
    if (!__builtin_is_constant_evaluated() && (is_kernel || active != nullptr))
      run_ = new Run(site, counters);
  }
  Loop(const Loop &) = delete;
  Loop &operator=(const Loop &) = delete;
  constexpr ~Loop() {
    if (run_ != nullptr)
      delete run_;
  }

  template <class T> constexpr void reduce(T &&object, const Site &site, bool is_lent) {
    if (run_ == nullptr)
      return;
    // The gaps of a slice are not part of it.
    if constexpr (is_array<std::remove_reference_t<T>>)
      is_lent |= ArrayAccess::view(object).span() != object.size();
    run_->reduce({contents_of(object), &site, is_lent});
  }

  /// For a variable that each iteration has anew, but outside its body.
  template <class T> constexpr Loop &renew(T &variable) {
    if (run_ != nullptr)
      run_->renew(bytes_of(variable));
    return *this;
  }

  template <class Body, class... Counters> constexpr void iterate(Body body, Counters... counters) {
    if (run_ != nullptr)
      run_->iterate(body, {sizeof...(Counters), {static_cast<Index>(counters)...}});
    else
      body();
  }

private:
  Run *run_ = nullptr;
};

/// Follows the declaration of a Scratch or of an array with no initialiser.
class Fresh {
public:
  template <class T> constexpr explicit Fresh(T &variable) {
    // In a template, only some instantiations may leave the elements uninitialised.
    if constexpr (is_scratch<std::remove_cv_t<T>> || std::is_trivial_v<T>) {
      checker_ = running();
      if (checker_ != nullptr)
        watch(contents_of(variable));
    }
  }
  Fresh(const Fresh &) = delete;
  Fresh &operator=(const Fresh &) = delete;
  constexpr ~Fresh() {
    if (checker_ != nullptr)
      checker_->scratch.pop_back();
  }

private:
  void watch(Bytes bytes) {
    if (bytes.size > 0)
      __builtin_memset(reinterpret_cast<void *>(bytes.begin), poison, bytes.size);
    if (!checker_->is_private(bytes.begin))
      checker_->shadow.forget(bytes);
    checker_->scratch.push_back({bytes, ++checker_->now});
  }

  Checker *checker_ = nullptr;
};

} // namespace weft::detail::check

#endif
