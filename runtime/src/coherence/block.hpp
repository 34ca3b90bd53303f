// A range of host memory, and its twin on the device.
#ifndef WEFT_SRC_COHERENCE_BLOCK_HPP
#define WEFT_SRC_COHERENCE_BLOCK_HPP

#include "coherence/page_states.hpp"
#include "coherence/slots.hpp"
#include "memory/transfer.hpp"

namespace weft::detail {

class CopySet;

/// Bytes that a kernel uses.
struct Demand {
  Interval bytes;
  /// The variable that leads to them.
  const char *name;
  bool is_written = false;
  /// The kernel stores every byte and reads none.
  bool is_overwritten = false;
  /// They include other objects, or memory that may not be there.
  bool is_loose = false;
  /// Only a guess leads to them, and they may be a library's own.
  bool is_stray = false;
};

/// The kernel that is being launched.
struct Launch {
  const Site &site;
  Timeline &timeline;
  UploadRing &uploads;
  /// The twins that the user named by their own addresses. Pointers into them stay the device's.
  std::vector<Interval> &named_twins;
};

/// Pages move only when the other side has changed them. A page that the device has written is
/// moved to a side mapping, so that the host's next access faults; it is filled there, and moved
/// back. Pages that cannot be protected are left to a `CopySet`. All of this needs the coherence
/// lock.
class Block {
public:
  enum class Kind : unsigned char {
    /// A large block from `malloc`.
    allocation,
    array,
    /// Its twin is the user's device memory.
    wrapped,
    /// Any other host memory. Its pages are absent until they are declared.
    window
  };

  /// `state` is `host` if the pages are mapped and hold data.
  Block(Kind kind, Interval bytes, Interval pages, PageState state, bool zeroed = false);
  Block(const Block &) = delete;
  Block &operator=(const Block &) = delete;
  ~Block();

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Interval bytes() const { return bytes_; }
  [[nodiscard]] const PageStates &states() const { return states_; }

  [[nodiscard]] bool has_twin() const { return twin_ != 0; }
  [[nodiscard]] Interval twin() const { return {twin_, twin_ + bytes_.size()}; }
  /// So many bytes before the twin belong to no other.
  [[nodiscard]] std::size_t margin() const;
  [[nodiscard]] Address to_device(Address at) const { return twin_ + (at - bytes_.begin); }
  [[nodiscard]] Address to_host(Address at) const { return bytes_.begin + (at - twin_); }
  /// The twin is congruent to the host's bytes modulo `alignment`. Returns false if the device has
  /// too little memory.
  bool try_allocate_twin(std::size_t alignment);
  void borrow_twin(Address twin);
  /// Brings everything to the host first.
  void drop_twin();

  /// A window's pages. Returns whether any was absent.
  bool declare(Interval pages);
  void undeclare(Interval pages);
  /// Protects these declared pages from now on.
  void start_paging(Interval pages);
  void stop_paging();
  [[nodiscard]] bool is_paged() const { return is_paged_; }

  /// Whether the twin holds these bytes, and no page has to move for the kernel.
  [[nodiscard]] bool is_ready_for(const Demand &range) const {
    const PageStates::Run run = states_.at(range.bytes.begin);
    return run.pages.contains(range.bytes) &&
           (run.state == PageState::device ||
            (!range.is_written &&
             (run.state == PageState::shared || run.state == PageState::zero)));
  }
  /// The two halves of a launch. Until the second, the host may still read what the kernel writes.
  void acquire(const Demand &range, const Launch &launch, CopySet &copies);
  void release(const Demand &range, const Launch &launch);
  /// In place of the second, if the kernel was not started.
  void abandon(const Demand &range);

  /// These pointers are to hold the device's addresses in the twin. Call it before `acquire`.
  /// The objects that hold them start at `origins`.
  void translate(Slots wanted, std::span<const Address> origins);
  [[nodiscard]] std::span<const Address> origins() const { return origins_; }
  /// The words that an upload has changed.
  [[nodiscard]] Slots translated() const { return translated_; }
  /// Changes whenever any block gets more of those. It is never 0.
  static std::uint64_t translations();
  [[nodiscard]] bool holds_pointers() const { return holds_pointers_; }
  void note_pointers() { holds_pointers_ = true; }
  /// Fetches the pointers that earlier kernels stored, if this launch names other twins.
  void prepare_to_store_pointers(std::span<const Interval> named_twins);
  void note_stored_pointers(const Launch &launch);
  /// Host addresses have been given twins, or are about to lose them.
  void retranslate();
  /// Whether the twin may hold a pointer into this allocation, or an untranslated one into a
  /// window.
  [[nodiscard]] bool may_point_into(const Block &target) const;
  [[nodiscard]] bool is_incomplete() const { return is_incomplete_; }
  /// The twin is to hold these bytes as the host has them.
  void untranslate(Interval bytes);
  /// These change when the host may have written, and when a kernel has stored pointers.
  [[nodiscard]] std::uint64_t edits() const { return edits_; }
  [[nodiscard]] std::uint64_t pointer_stores() const { return pointer_stores_; }

  /// Lets the host read or write these bytes. `cause` is its instruction, if that is known.
  void fetch(Interval bytes, bool write, const void *cause = nullptr);
  /// The same for one address, and for more around it if the host seems to be sweeping.
  void fetch_around(Address at, bool write, const void *cause);

  /// Code outside Weft has the twin's address, and may put work on `timeline`, if one is given.
  void note_loan(const Timeline *timeline, bool write);
  /// Whether the program has ever had the twin's address. If not, a word that holds it is left over
  /// from the runtime's own use of the stack or heap.
  [[nodiscard]] bool is_twin_known() const { return is_twin_known_; }
  /// Copied pages: takes the changes that such code has made.
  void pull_changes();
  /// Sends the host's changes now, and returns whether there were any.
  bool push_changes(const Site &site);
  void expect_changes() { may_have_changed_ = true; }

  /// What the twin's copied pages hold.
  [[nodiscard]] char *shadow(Address at) const {
    return bytes_at(shadow_.begin + (at - states_.pages().begin));
  }
  PendingUses &uses() { return memory_.uses; }

  /// How often any page has come within the host's reach.
  static std::uint64_t arrivals();
  /// Whether one more block can have mappings of its own.
  static bool has_room_to_page();

  /// The driver must never fault on its own memory.
  [[nodiscard]] bool must_stay(const Demand &range) const {
    return range.is_stray && !is_claimed && kind_ == Kind::allocation;
  }

  /// If set, each launch zeroes it.
  unsigned char *host_rights = nullptr;
  /// A launch has reached it in a way that shows it to be the program's own data.
  bool is_claimed = false;
  /// A search for pointers has left the unbroken run at a table's start.
  bool is_searched = false;
  /// A launch has guessed where a table ends.
  bool has_open_table = false;

private:
  [[nodiscard]] Interval pages_of(Interval bytes) const {
    return bytes.rounded_out(page_bytes()) & states_.pages();
  }
  [[nodiscard]] Interval side_of(Interval pages) const {
    return {pages.begin + side_offset_, pages.end + side_offset_};
  }
  [[nodiscard]] Interval skipped_by(const Demand &range) const;
  void make_shadow();
  void make_side();
  const Timeline &await_writers();
  void note_targets(Slots slots, Address offset);
  void upload_pages(Interval pages, const char *name, const Launch &launch);
  /// Returns false if the twin has a pointer that was copied before its target had a twin.
  bool download_pages(Interval pages, const void *cause);
  void bring_back(Interval pages, PageState state, bool write, const void *cause);

  Kind kind_;
  Interval bytes_;
  PageStates states_;
  Address twin_ = 0;
  DeviceBlock memory_;
  Interval shadow_;
  /// A window's pages wait in a reservation of its own.
  Interval own_side_;
  Address side_offset_;
  bool is_paged_;
  /// Until the host touches a blank block, it has no pages in either place.
  bool is_mapped_;
  bool zeroed_;
  /// It was made blank, as the same code's last one was used by a kernel and then freed.
  bool is_temporary_;
  /// Work that the runtime does not know of may be using the twin, or have changed it.
  bool is_lent_ = false;
  bool is_twin_known_ = false;
  bool may_have_changed_ = false;

  /// Those that the twin has translated, or that the next upload will.
  std::vector<Slot> slots_;
  std::vector<Slot> translated_;
  std::vector<Address> origins_;
  bool holds_pointers_ = false;
  /// Some of them may hold a host address that has no twin.
  bool is_incomplete_ = false;
  /// The arena's pages that they led to when the host last saw them, in ascending order.
  std::vector<Address> targets_;
  /// A kernel has stored some since the twin was last translated.
  bool has_stored_pointers_ = false;
  std::vector<Interval> named_twins_;
  std::uint64_t edits_;
  std::uint64_t pointer_stores_ = 0;

  std::size_t fetched_since_launch_ = 0;
  /// For the profile.
  const Site *last_writer_;
  const char *name_ = "";
  const void *last_host_write_ = nullptr;
};

} // namespace weft::detail

#endif
