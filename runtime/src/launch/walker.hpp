// Follows the pointers that a kernel follows.
#ifndef WEFT_SRC_LAUNCH_WALKER_HPP
#define WEFT_SRC_LAUNCH_WALKER_HPP

#include "launch/reach.hpp"

#include <map>
#include <set>
#include <unordered_set>

namespace weft::detail {

/// The distance from a pointer that lies outside its allocation to an element in it.
struct Shift {
  Address slot;
  Index bytes;
};

/// It reads the host's memory, which faults in what it needs, and changes nothing.
class Walker {
public:
  /// With `deferred`, large and recursive structures go there, for a walk that can be kept.
  Walker(const Site &site, Reach &reach, std::vector<Seed> *deferred, Uses uses = {})
      : site_(site), reach_(reach), deferred_(deferred), uses_(uses) {}

  void walk(const Seed &seed);
  /// An object that the kernel gets by its address.
  void add_object(Address at, const UsePlan &plan, Footprint::Role role = Footprint::Role::plain);
  /// One whose bytes it gets. Only its pointers may lie far outside their allocations.
  void add_argument(Address object, const UsePlan &plan, std::vector<Shift> &shifts);

  /// Once all else is known, which may show where they end.
  void add_open_tables();

  /// These three take elements that hold no addresses.
  void add_elements(const char *name, const Footprint &elements);
  /// Those of a raw pointer: all, or the ones that the loop's counter covers.
  void add_pointer(const char *name, const Footprint &target);
  void add_counted(const char *name, const Footprint &elements);

private:
  /// What has been done at an address, so that it is done once.
  struct Step {
    enum class Kind : unsigned char {
      one_target,
      many_targets,
      lookup,
      extent,
      slots,
      objects,
      run,
      outliers
    };

    Kind kind;
    Address at;
    const UsePlan *plan;
    std::size_t count = 0;
    Route route = Route::host_pointer;

    bool operator==(const Step &) const = default;
  };
  struct Pointer {
    Address slot;
    const UsePlan::Edge *edge;
    Trust trust;
  };
  struct StepHash {
    std::size_t operator()(const Step &step) const {
      return step.at * 31 + address(step.plan) + step.count + static_cast<std::size_t>(step.kind);
    }
  };

  bool is_new(const Step &step) { return done_.insert(step).second; }
  /// For cheap steps. The direct walk meets no cycle, and is too short for repeats to matter.
  bool is_first(const Step &step) { return deferred_ != nullptr || is_new(step); }

  void visit(const Seed &seed);
  void follow_edges(Address object, const UsePlan &plan, Trust trust);
  void follow(Address handle, const UsePlan::Edge &edge, Trust trust);
  /// Null in a walk that is kept, which must serve any subscripts.
  [[nodiscard]] const Use *use_of(const UsePlan::Edge &edge) const;
  /// The pointer in `slot`, moved into its allocation if its subscripts lead to another one than
  /// it lies in.
  Address aim(Address slot, const UsePlan::Edge &edge);
  void follow_pointer(Address slot, const UsePlan::Edge &edge, Trust trust);
  /// False for what is probably a padded `int`, until another pointer leads into these mappings.
  bool may_enter(const Location &place, const Pointer &pointer);
  void follow_sequence(Address handle, const UsePlan::Edge &edge, Trust trust);
  void follow_array(Address handle, const UsePlan::Edge &edge, Trust trust);
  void find_hidden_arrays(Interval bytes, const UsePlan &plan);
  /// The memory that a pointer with an unknown subscript leads to. Returns the pointer's place,
  /// with the extent that holds its objects.
  Location add_extents(Location place, std::size_t size, Reached range, Trust trust);
  /// Those objects, if they hold pointers. `aim` has moved the pointer by `shift` bytes.
  void add_table(Location place, Index shift, const UsePlan::Edge &edge, Trust trust);
  /// The extent of a table on a stack: its variable's, if generated code has declared that.
  Extent narrow_to_local(const Location &place, const UsePlan &plan, Trust trust, Entries named);
  /// `entries` is empty, or holds all that the kernel's subscripts can name. Returns the part that
  /// it covers.
  Interval add_run(const Location &place, const UsePlan &plan, Trust trust, Interval entries);
  /// Takes the run at `start`, and searches beyond it for more.
  Interval search_from(Address start, const Location &place, const Guess &table, Interval room);
  /// An array fills its room from `start` on, up to any other data that it points to there.
  /// Elsewhere objects last as long as their pointers make sense.
  Interval run_from(Address start, const Location &place, const Guess &table, Interval room);
  /// The bytes that hold the whole array around a run; empty if they are not to be searched.
  Interval enclosure_of(const Location &place, const UsePlan &plan, Trust trust, Interval run);
  void add_outliers(const Location &place, const Guess &table, Trust trust, Interval candidates);

  /// These add to the walk's claims. The first returns whether the object makes sense.
  bool note_origin(const Location &place, const UsePlan &plan, Trust trust);
  void note_guess(const Location &place, Guess guess, Interval bytes, Guess::Side side);
  void note_numbers(const Location &place, Interval bytes, const UsePlan &plan, Trust trust,
                    bool is_open);

  /// Like `locate`, but also asks the process's mappings, and notes the answer.
  Location look_up(Address at);
  void check_reachable(const char *name, Address at, Trust trust) const;
  void check_not_constant(Address at, const UsePlan &plan) const;
  /// The place that a pointer or a container leads to.
  static Location routed(Location place, Trust trust);
  /// Elements that the kernel surely has.
  void note_border(const Location &place, const Reached &range);
  /// Notes that they are numbers, and returns their range.
  Reached claim_elements(const Location &place, const char *name, const Footprint &elements);
  void note_words(Address at, std::size_t bytes);
  void add_objects(const Location &place, Interval bytes, const UsePlan &plan, Trust trust,
                   Footprint::Role role = Footprint::Role::plain);
  void add_range(const Location &place, Reached range);

  const Site &site_;
  Reach &reach_;
  std::vector<Seed> *deferred_;
  Uses uses_;
  Interval argument_;
  std::vector<Shift> *shifts_ = nullptr;
  std::vector<Seed> pending_;
  std::unordered_set<Step, StepHash> done_;
  /// For each plan and first possible object: the starts of the runs, by their ends.
  std::map<std::pair<const UsePlan *, Address>, std::map<Address, Address>> runs_;
  /// The last allocation that was taken whole, for objects that lead no further.
  const UsePlan *last_plan_ = nullptr;
  Interval last_interior_;
  MemoryMap mappings_;
  std::set<Address> entered_;
  std::map<Address, std::vector<Pointer>> refused_;
  StackFrames frames_;
  /// The objects being visited are protected, so their words need no note.
  bool is_in_paged_block_ = false;
};

} // namespace weft::detail

#endif
