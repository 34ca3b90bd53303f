//===- ElementEdits.cpp - Elements in registers and in tiles --------------===//

#include "Emit/ElementEdits.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <fmt/ranges.h>

namespace weft {

/// Statements that end with the element, between \p Before and \p After.
static std::string textOf(Composer &Out, const AddressSlice &Slice,
                          const std::string &Before, const char *After) {
  std::string Text;
  for (const Span Each : Slice.Declarations)
    Text += "[[maybe_unused]] " + Out.inlined(Each, Layer::Element) + " ";
  return Text + Before + Out.inlined(Slice.Element, Layer::Element) + After;
}

static std::string useOf(const RowTile &Tile, size_t Number, bool IsKept) {
  std::vector<std::string> Fields = {fmt::format(".slot = {}", Number)};
  for (auto [Steps, Name] :
       {std::pair(Tile.Least, "least"), std::pair(Tile.Greatest, "greatest")})
    if (Steps != 0)
      Fields.push_back(fmt::format(".{} = {}", Name, Steps));
  for (auto [IsSet, Name] :
       {std::pair(Tile.IsLoaded, "loaded"), std::pair(Tile.IsStored, "stored"),
        std::pair(IsKept, "kept")})
    if (IsSet)
      Fields.push_back(fmt::format(".is_{} = true", Name));
  return fmt::format("weft_rt::RowUse{{{}}}", fmt::join(Fields, ", "));
}

static void writeChunks(Composer &Out, const TiledLoop &Tiled) {
  const llvm::SaveAndRestore Origin(Out.Origin, Tiled.Loop);
  const llvm::SaveAndRestore Indent(Out.Indent,
                                    Out.indentationAt(Tiled.Loop) + 2);
  Out.print("{{ {}", Out.inlined(Tiled.Start));
  Out.statement("const auto weft_row = weft_rt::axis{}<weft_rt::Compare::{}>("
                "{}, {}{});",
                Tiled.Descends ? "_down" : "", Tiled.Test, Tiled.Counter,
                Out.inlined(Tiled.Bound), Tiled.Descends ? ", 1" : "");
  std::vector<std::string> Names;
  for (auto [Number, Tile] : llvm::enumerate(Tiled.Tiles)) {
    Names.push_back(fmt::format("weft_tile{}", Number));
    Out.statement("auto {} = weft_rt::row_tile<{}>(weft_row,", Names.back(),
                  useOf(Tile, Number, Tiled.IsKept));
    Out.statement("    [&](decltype(weft_row.first) {}) {{ {} }});",
                  Tiled.Counter, textOf(Out, Tile.Address, "return &", ";"));
  }
  Out.statement("for (weft_rt::RowChunks weft_chunk(weft_row.size(){}); "
                "weft_chunk.next({});)",
                Tiled.IsKept ? ", &weft_has_rows" : "", fmt::join(Names, ", "));
  Out.statement("for (int weft_at = 0; weft_at < weft_chunk.steps(); "
                "++weft_at, (void)({}))",
                Out.inlined(Tiled.Increment));
  Out.continueAt(Tiled.Body, 1);
  Out.source(Tiled.Body);
  Out.text(" }");
}

static void addTiles(Composer &Out, const TiledLoop &Tiled) {
  Out.edit(Tiled.Loop, Layer::Loop, [&] { writeChunks(Out, Tiled); });
  if (Tiled.IsKept)
    Out.wrap(Tiled.Whole, Layer::Loop, "{ bool weft_has_rows = false; ", " }");
  for (auto [Number, Tile] : llvm::enumerate(Tiled.Tiles))
    for (auto [Text, Steps] : Tile.Mentions)
      Out.wrap(Text, Layer::Element,
               fmt::format("weft_tile{}(weft_at{}, ", Number,
                           Steps == 0
                               ? ""
                               : fmt::format(" {} {}", Steps < 0 ? '-' : '+',
                                             std::abs(Steps))),
               ")");
}

void addElementEdits(Composer &Out, const Kernel &K) {
  for (const Span Text : llvm::make_first_range(K.Elements.ReadOnly))
    Out.wrap(Text, Layer::Element, "weft_elements.load(", ")");
  for (auto [Number, Each] : llvm::enumerate(K.Elements.Held))
    for (const Span Text : Each.Mentions)
      Out.wrap(Text, Layer::Element,
               fmt::format("weft_elements.held({}, ", Number), ")");
  for (const TiledLoop &Each : K.Plan.Rows)
    addTiles(Out, Each);
}

void writeFetches(Composer &Out, const Kernel &K) {
  if (K.Elements.Held.empty())
    return;
  Out.statement("if (weft_elements.is_fetching) {{");
  if (K.Plan.Jam)
    Out.print(" [[maybe_unused]] auto {} = weft_step.counter;",
              K.Plan.Jam->Counter);
  for (auto [Number, Each] : llvm::enumerate(K.Elements.Held))
    Out.statement("  {{ {} }}",
                  textOf(Out, Each.Address,
                         fmt::format("weft_elements.fetch({}, ", Number),
                         ");"));
  Out.text(" return; }");
}

std::string elementsDescriptorOf(const Kernel &K) {
  std::vector<std::string> Held;
  Held.reserve(K.Elements.Held.size());
  for (const HeldElement &Each : K.Elements.Held)
    Held.push_back(
        K.Plan.Jam
            ? fmt::format("weft_rt::Held{{.shared_along = {:#b}{}}}",
                          Each.SharedAlong,
                          Each.RunsAlongSteps ? ", .along_steps = true" : "")
            : "weft_rt::Held{}");
  return fmt::format("weft_rt::element_access<{}>()", fmt::join(Held, ", "));
}

} // namespace weft
