//===- ScheduledText.cpp - The edits that put schedules in place ----------===//

#include "Frontend/Schedule/ScheduledText.h"

using namespace clang;

namespace weft::schedule {

static constexpr const char *Start = "{ bool weft_done = false; ";

std::vector<const FusionPart *> partsOf(ArrayRef<KernelSite> Members) {
  std::vector<const FusionPart *> Parts;
  for (const KernelSite &Each : Members)
    if (Each.Part)
      Parts.push_back(&*Each.Part);
  return Parts;
}

/// Fused kernels stand where the last one did.
static void fuse(ArrayRef<const FusionPart *> Parts, const std::string &Text,
                 TextEdits &Edits) {
  for (const FusionPart *Each : Parts) {
    Edits.insert(replacement(Each->Where, Each == Parts.back() ? Text : ""));
    Edits.insert({Each->Where, TextEdit::Kind::Region, "", Each->EndMarker});
  }
}

TextEdits trialEdits(ArrayRef<KernelSite> Sites) {
  TextEdits Edits;
  for (size_t First = 0, End = 0; First < Sites.size(); First = End) {
    for (End = First + 1; End < Sites.size() && Sites[End - 1].Part;) {
      const std::optional<FusionPart> &Next = Sites[End].Part;
      if (!Next || !Next->Follows)
        break;
      ++End;
    }
    if (End - First == 1)
      continue;
    const auto Parts = partsOf(Sites.slice(First, End - First));
    fuse(Parts,
         Sites[First].LineMarker +
             fusedText(Parts, fmt::format("weft::weft_schedule({})", First),
                       /*OnTeams=*/false),
         Edits);
  }
  return Edits;
}

static std::string markerFor(const Variant &Form, Schedule::Role Is,
                             std::vector<Schedule> &Schedules) {
  std::string Text = fmt::format("weft::weft_schedule({}", Schedules.size());
  for (const std::string &Each : Form.Operands)
    Text.append(", ").append(Each);
  Text += ")";
  for (const std::string &Each : Form.Attributes)
    Text.append(", weft::").append(Each);
  Schedules.push_back(Form.Launch);
  Schedules.back().Is = Is;
  return Text;
}

/// All forms of a kernel but the last are copies that come before it.
static void addForms(const KernelSite &Site, const FileTexts &Files,
                     std::vector<Schedule> &Schedules, TextEdits &Edits) {
  auto EditsOf = [&](const Variant &Form, Schedule::Role Is) {
    Edits.insert(Form.Definitions.begin(), Form.Definitions.end());
    TextEdits Own = Form.Edits;
    Own.insert({Site.Loop, TextEdit::Kind::Attribute,
                fmt::format("[[{}]] ", markerFor(Form, Is, Schedules))});
    return Own;
  };
  std::vector<Variant> Forms = Site.Plan.Variants;
  const bool EndsAsWritten = Forms.back().mayDecline();
  if (EndsAsWritten)
    Forms.emplace_back();
  std::string Copies = Start;
  for (const Variant &Each : llvm::drop_end(Forms))
    Copies += editedCopy(Site.Statement,
                         EditsOf(Each, Schedule::Role::Preferred), Files) +
              Site.LineMarker + "if (!weft_done) ";
  if (Forms.size() > 1)
    Edits.insert({Site.Statement, TextEdit::Kind::Region, Copies, " }"});
  Edits.merge(EditsOf(Forms.back(), EndsAsWritten ? Schedule::Role::Fallback
                                                  : Schedule::Role::Only));
}

/// If the launch declines, the first kernel runs with its own schedule.
static void addFused(ArrayRef<KernelSite> Members, const FusedGroup &Group,
                     const FileTexts &Files, std::vector<Schedule> &Schedules,
                     TextEdits &Edits) {
  const std::vector<const FusionPart *> Parts = partsOf(Members);
  const bool MayDecline = Group.Form.mayDecline();
  const std::string Marker = markerFor(
      Group.Form, MayDecline ? Schedule::Role::Preferred : Schedule::Role::Only,
      Schedules);
  const std::string Fused =
      Members[0].LineMarker +
      fusedText(Parts, Marker, Group.Form.Launch.InfersTeams);
  if (!MayDecline)
    return fuse(Parts, Fused, Edits);
  TextEdits Own;
  if (!Members[0].Plan.Variants.empty())
    addForms(Members[0], Files, Schedules, Own);
  std::string Apart =
      Parts[0]->StartMarker + editedCopy(Parts[0]->Where, Own, Files);
  for (const FusionPart *Each : llvm::drop_begin(Parts))
    Apart += Each->Statement;
  fuse(Parts,
       fmt::format("{}{} if (!weft_done) {{{} }} }}", Start, Fused, Apart),
       Edits);
}

TextEdits finalEdits(ArrayRef<KernelSite> Sites, const FileTexts &Files,
                     std::vector<Schedule> &Schedules) {
  TextEdits Edits;
  for (auto [Position, Site] : llvm::enumerate(Sites))
    if (const std::optional<FusedGroup> &Group = Site.Leads)
      addFused(Sites.slice(Position, Group->Count), *Group, Files, Schedules,
               Edits);
    else if (!Site.Plan.Variants.empty())
      addForms(Site, Files, Schedules, Edits);
  return Edits;
}

} // namespace weft::schedule
