//===- Schedule.cpp - How weftc has chosen to run a kernel's plain loops --===//

#include "Model/Schedule.h"

namespace weft {

void TiledLoop::moveSpans(llvm::function_ref<Span(Span)> Move) {
  for (Span *Part : {&Whole, &Loop, &Start, &Bound, &Increment, &Body})
    *Part = Move(*Part);
  for (RowTile &Tile : Tiles) {
    Tile.Address.Element = Move(Tile.Address.Element);
    for (Span &Each : Tile.Address.Declarations)
      Each = Move(Each);
    for (auto [Text, Steps] : std::exchange(Tile.Mentions, {}))
      Tile.Mentions[Move(Text)] = Steps;
  }
}

} // namespace weft
