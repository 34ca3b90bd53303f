// Everything that the output of weftc uses. See docs/internals/runtime-interface.md.
#ifndef WEFT_GENERATED_HPP
#define WEFT_GENERATED_HPP

#include <weft/detail/base/key.hpp>
#include <weft/detail/base/space.hpp>
#include <weft/detail/capture/captures.hpp>
#include <weft/detail/capture/closure.hpp>
#include <weft/detail/capture/constant.hpp>
#include <weft/detail/capture/device_global.hpp>
#include <weft/detail/capture/device_shadow.hpp>
#include <weft/detail/capture/element_access.hpp>
#include <weft/detail/capture/scan_aliases.hpp>
#include <weft/detail/generated/atomically.hpp>
#include <weft/detail/generated/group_token.hpp>
#include <weft/detail/generated/interpose.hpp>
#include <weft/detail/generated/launch.hpp>
#include <weft/detail/generated/local_table.hpp>
#include <weft/detail/generated/packs.hpp>
#include <weft/detail/generated/schedule.hpp>
#include <weft/detail/generated/subscripts.hpp>
#include <weft/detail/generated/symbols.hpp>
#include <weft/detail/reduce/reducers.hpp>
#include <weft/detail/std/device_std.hpp>
#include <weft/detail/team/group.hpp>
#include <weft/detail/team/group_object.hpp>
#include <weft/detail/team/team_support.hpp>
#include <weft/weft.hpp>

/// To a debugger, all of a macro's arguments are on the line of its name.
#define WEFT_ONE_LINE(...) __VA_ARGS__

/// In a kernel's struct: the fields of its `LoopTraits`.
#define WEFT_TRAITS(...)                                                                           \
  static constexpr ::weft::detail::LoopTraits weft_traits() { return {__VA_ARGS__}; }

#endif
