// Makes the data of one launch reachable by its kernel.
//
// A launcher goes through these steps, whichever binder it has:
//
//   BinderFor<Kernel> binder(site, options);
//   declare_space(binder, space);             // optional
//   declare(binder, captures);                // checks and records; changes nothing
//   binder.commit();                          // moves data, orders the queue
//   auto args = bind_all(binder, captures);   // trivially copyable
//   ...                                       // the kernel calls with_parameters(args, ...)
//   binder.finish();                          // copies back, waits if the host could tell
#ifndef WEFT_DETAIL_CAPTURE_BINDER_HPP
#define WEFT_DETAIL_CAPTURE_BINDER_HPP

#include <weft/detail/base/loop.hpp>
#include <weft/detail/memory/storage.hpp>

#include <initializer_list>
#include <type_traits>

namespace weft::detail {

struct TypeLayout;

namespace use {
/// The memory needs an address on the device, but none of its bytes.
inline constexpr unsigned reach = 0;
inline constexpr unsigned read = 1;
inline constexpr unsigned write = 2;
/// The same goes for all that can be reached from here.
inline constexpr unsigned deep = 4;
/// The object is a `Base<Derived>`, and stands for the whole `Derived`.
inline constexpr unsigned derived = 8;
/// Only the very object that the pointer points to is used.
inline constexpr unsigned single = 16;
/// It is used as the nearest object of its type on the way here is.
inline constexpr unsigned repeats = 32;
/// The path is that of another instantiation's type, which this one may not have.
inline constexpr unsigned if_present = 64;
/// A view's pointer is used as a raw one, and may reach the elements beside its own.
inline constexpr unsigned beyond = 128;
/// Its address may be compared with that of the kernel's own copy of a constant, so it must be
/// none.
inline constexpr unsigned no_constant = 256;
/// At the root: addresses that it reaches through a raw table of pointers are compared.
inline constexpr unsigned compared = 512;
} // namespace use

/// Bounds for subscripts with which a pointer leads into its allocation.
struct Subscripts {
  Index least = 0;
  Index greatest = 0;
  /// Conditions may keep the kernel from using any of them.
  bool is_guess = false;
};

/// All the subscripts of a pointer to a table, or to integers beside one. None means unknown.
struct Entries {
  Index first = 0;
  Index count = 0;
};

/// What a kernel does at one place beneath a capture. The path's steps are joined by dots. Each is
/// a member's name, or `*` for what lies behind a pointer, a reference or a container. Fixed
/// arrays, bases and `std::optional` add no step, and each part of a tuple is `element`.
struct Use {
  const char *path;
  unsigned bits;
  Subscripts subscripts{};
  Entries entries{};
};
/// With none, all that the capture reaches is read and written.
using Uses = std::initializer_list<Use>;

/// Throws if `pointer` came from `device()`.
void require_host_memory(const Site &site, const char *name, const volatile void *pointer);

/// For a kernel that runs on host memory. A device-legal one gets its own copies of small values.
template <bool DeviceLegal> struct HostBinder {
  static constexpr bool on_device = false;
  static constexpr bool copies_values = DeviceLegal;

  HostBinder(const Site &site, const LaunchOptions & /*options*/) : site(site) {}
  bool commit(bool /*if_separate*/ = false) { return true; }
  void finish() {}

  template <class T> T *checked([[maybe_unused]] const char *name, T *pointer) const {
#if defined(WEFT_TWO_MEMORIES)
    if constexpr (std::is_object_v<T>)
      require_host_memory(site, name, pointer);
#endif
    return pointer;
  }

  const Site &site;
};

/// Elements that hold no addresses.
struct Footprint {
  /// How the body reaches it, which decides the fast path that an overlap would disable.
  enum class Role : unsigned char { plain, indexed, staged, result };

  const void *first;
  /// For a raw pointer, the size of one element.
  std::size_t bytes;
  bool written;
  Role role = Role::plain;
  /// The kernel stores every byte before it reads it, so the old values need not be sent.
  bool overwritten = false;
  /// The elements are single bytes.
  bool raw = false;
};

/// For a kernel that runs on device memory. It holds its queue for as long as it lives, so the
/// queue's buffers are its own, and a repeated launch allocates nothing. Until `finish`, other
/// threads' launches and page faults wait.
class DeviceBinder {
public:
  static constexpr bool on_device = true;

  DeviceBinder(const Site &site, const LaunchOptions &options);
  /// Null stands for the default queue.
  DeviceBinder(const Site &site, QueueState *queue);
  DeviceBinder(const DeviceBinder &) = delete;
  DeviceBinder &operator=(const DeviceBinder &) = delete;
  ~DeviceBinder();

  [[nodiscard]] const Site &site() const { return site_; }

  /// The loop's counter takes each of `count` values from `first` on.
  void promise_counters(Index first, Index count) {
    first_counter_ = first;
    counters_ = count;
  }
  [[nodiscard]] bool counter_covers(Index elements) const {
    return first_counter_ == 0 && elements == counters_;
  }

  /// A capture, and all that the kernel reaches from it. One that `is_copied` goes by
  /// `copy_object`, and any other by its address.
  void use_object(const char *name, const void *object, const TypeLayout &layout, Uses uses,
                  bool is_copied, Footprint::Role role = Footprint::Role::plain);
  /// Elements of an Array.
  void use_storage(const char *name, DeviceStorage *storage, const Footprint &elements);
  /// Elements of another container, in either memory.
  void use_elements(const char *name, const Footprint &elements);
  /// What a raw pointer points into.
  void use_pointer(const char *name, const Footprint &target);

  /// Host bytes of which the kernel gets a copy. They count only for `if_separate`.
  void watch(const void *object, std::size_t bytes);

  /// With `if_separate`, it moves nothing and returns false if memory that the kernel writes is
  /// declared twice.
  bool commit(bool if_separate = false);

  /// The device's address for declared host memory. Any other address is returned as it is.
  template <class T> T *on_device_at(T *host) const {
    return static_cast<T *>(translate(const_cast<const std::remove_cv_t<T> *>(host)));
  }
  /// The same for a pointer that the counter subscripts. It may itself lie outside its target.
  template <class T> T *counted_on_device_at(T *host) const {
    const Index shift = first_counter_ * static_cast<Index>(sizeof(T));
    return static_cast<T *>(translate(const_cast<const std::remove_cv_t<T> *>(host), shift));
  }
  /// The device's value for a declared pointer, which may lie outside its allocation.
  template <class T> T *pointer_on_device(T *const volatile &pointer) const {
    const Index shift = shift_of(static_cast<const void *>(const_cast<T *const *>(&pointer)));
    return static_cast<T *>(translate(const_cast<const std::remove_cv_t<T> *>(pointer), shift));
  }
  /// Copies a declared object's bytes, with the device's addresses in its pointers.
  void copy_object(void *copy, const void *object, std::size_t bytes) const;

  /// No staged element is reached under another name in a way that either name writes.
  [[nodiscard]] bool staged_are_separate() const;
  /// Nothing that the kernel writes overlaps an `indexed` Array, or an object that it loads once.
  [[nodiscard]] bool indexed_are_read_only() const;
  /// Nothing that it writes is reached under a second name.
  [[nodiscard]] bool all_are_separate() const;
  /// The kernel uses device, pinned or managed memory that the program has allocated itself.
  [[nodiscard]] bool uses_foreign_memory() const;

  [[nodiscard]] void *stream() const;
  /// Queues a copy within the device's memory, unless the two are one.
  void copy(void *to, const void *from, std::size_t bytes) const;
  /// Device memory for this launch, 256-byte aligned. There is one buffer of each kind, so a second
  /// call supersedes the first. Returns null if the device has too little memory.
  void *try_workspace(std::size_t bytes);
  /// The same, but throws.
  void *workspace(std::size_t bytes);
  /// Zeroed when it is allocated or grows; after that, as the last kernel left it.
  void *zeroed_workspace(std::size_t bytes);
  /// Host memory that the device reaches at the same address. Zeroed when allocated or grown.
  void *result_slot(std::size_t bytes);
  /// Host memory for a result, 256-byte aligned.
  void *host_buffer(std::size_t bytes);
  /// A device copy of parameters that are too large for the launch itself.
  void *spill(const void *parameters, std::size_t bytes);
  /// A number, never 0, that no launch has had since the zeroed workspace was last all zero.
  std::uint32_t fresh_tag();
  /// Whether the queue's last long kernel ran from the end of its data to the start.
  bool &last_ran_backwards();

  /// Call it after the last kernel has been started. It waits if `wait` is set, if host memory is
  /// to be copied back, or if the kernel uses host memory in place.
  void finish(bool wait = false);

private:
  static void *translate(const void *host, Index shift = 0);
  static Index shift_of(const void *slot);

  const Site &site_;
  QueueState &queue_;
  Index first_counter_ = 0;
  Index counters_ = -1;
  bool is_finished_ = false;
};

#if defined(WEFT_GPU)
constexpr bool runs_on_device(const LoopTraits &traits) { return !traits.host; }
#elif defined(WEFT_TWO_MEMORIES)
constexpr bool runs_on_device(const LoopTraits &traits) {
  return !traits.host && traits.device_legal;
}
#else
constexpr bool runs_on_device(const LoopTraits & /*traits*/) { return false; }
#endif

/// Whether the kernel's threads need a `KernelScope<true>`. A `host` kernel of a build with two
/// memories must not have one: its handles find the host's copy through their storage.
constexpr bool borrows_handles(const LoopTraits &traits) {
#if defined(WEFT_TWO_MEMORIES)
  return runs_on_device(traits);
#else
  return traits.device_legal;
#endif
}

template <class Kernel>
using BinderFor = std::conditional_t<runs_on_device(Kernel::weft_traits()), DeviceBinder,
                                     HostBinder<borrows_handles(Kernel::weft_traits())>>;

} // namespace weft::detail

#endif
