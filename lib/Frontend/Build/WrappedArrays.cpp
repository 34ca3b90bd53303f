//===- WrappedArrays.cpp - Arrays behind accessors and second names -------===//

#include "Frontend/Build/WrappedArrays.h"
#include "Frontend/Device/UseCollector.h"

using namespace clang;

namespace weft {

/// True if `object.name`, on an object of \p Class, finds \p Field through
/// public bases.
static bool isFoundByName(const CXXRecordDecl *Class, const FieldDecl *Field) {
  if (declaresSameEntity(Class, Field->getParent()))
    return true;
  return Class && Class->lookup(Field->getDeclName()).empty() &&
         Class->getNumBases() == 1 &&
         Class->bases_begin()->getAccessSpecifier() == AS_public &&
         isFoundByName(Class->bases_begin()->getType()->getAsCXXRecordDecl(),
                       Field);
}

std::optional<WrappedArrays::Route>
WrappedArrays::routeTo(const AbstractLocation *Where) const {
  if (const Capture *Holder = Captured.lookup(Where)) {
    if (Holder->IsPack)
      return std::nullopt;
    return Route{{Holder->Name, "", U.Model.sourceNameOf(Model, *Holder)},
                 Holder->Name == SelfName ? "(*this)" : Holder->Source};
  }
  const FieldDecl *Field = Where->Field;
  if (Where->How != Step::Reference &&
      !(Field && Field->getIdentifier() && originOf(Field) == Origin::User &&
        !Field->getParent()->hasAttr<PackedAttr>() &&
        !Where->Parent->DeclaredBase &&
        isFoundByName(Where->Parent->Type->getAsCXXRecordDecl(), Field)))
    return std::nullopt;
  std::optional<Route> Way = routeTo(Where->Parent);
  if (Way && !Field && !Captured.contains(Where->Parent))
    Way->From.Path = extendPath(Way->From.Path, "*");
  if (!Way || !Field)
    return Way;
  const std::string Name = Field->getNameAsString();
  Way->From.Path = extendPath(Way->From.Path, Name);
  Way->From.Name = Where->describe();
  if (Field->getAccess() == AS_public) {
    Way->Source += '.' + Name;
    return Way;
  }
  Way->Source += fmt::format(".weft_member_{}()", Name);
  Way->Private.push_back(Field);
  return Field->getParent()->getBraceRange().getEnd().isFileID() ? Way
                                                                 : std::nullopt;
}

std::string WrappedArrays::sourceOf(const AbstractLocation *Where) const {
  const std::optional<Route> Way = routeTo(Where);
  return Way && Way->Private.empty() ? Way->Source : "";
}

void WrappedArrays::expose(ArrayRef<const FieldDecl *> Private) {
  for (const FieldDecl *Field : Private)
    if (ClassAddition *Addition =
            Types.additionTo(cast<CXXRecordDecl>(Field->getParent())))
      Addition->Exposed.insert(Field->getNameAsString());
}

/// With one memory, a fast path alone does not justify copying a header.
bool WrappedArrays::isWorthEditing(const FieldDecl *Field) const {
  const FileID File = U.Sources.getFileID(Field->getLocation());
  return U.Model.For.hasTwoMemories() || File == U.Sources.getMainFileID() ||
         File == U.Sources.getFileID(sourceLocationOf(Model.Root->Loc));
}

void WrappedArrays::addInstance(const KernelInstance &Instance) {
  Captured.clear();
  for (const Capture &Each : Model.Captured.Captures)
    if (const auto Found = Instance.Captured.find(Each.Name);
        Found != Instance.Captured.end())
      for (const AbstractLocation *Where : Found->second)
        Captured[Where] = &Each;
  const bool HasScan =
      llvm::any_of(Instance.Facts.Loops, [](const LoopScope &Loop) {
        return Loop.Instance->Model->hasScan();
      });
  for (const auto &[Elements, Accesses] : Instance.Table.arrays()) {
    AbstractLocation *Array = Elements->Parent;
    const std::optional<Route> Way =
        elementTypeOf(Array->Type).isNull() ? std::nullopt : routeTo(Array);
    if (!Way)
      continue;
    if (HasScan) {
      Instance.Table.pathOf(Elements).Source = Way->Source;
      expose(Way->Private);
    }
    add(Instance, Array, *Way, Accesses);
  }
  // A variable that is an array itself is a block, whose elements are a part.
  if (HasScan)
    for (auto [Where, Holder] : Captured)
      if (!Where->Parent && !Holder->IsPack && Holder->Name != SelfName)
        Instance.Table.pathOf(Where).Source = Holder->Source;
}

void WrappedArrays::add(const KernelInstance &Instance, AbstractLocation *Array,
                        const Route &Way,
                        ArrayRef<const AccessRecord *> Accesses) {
  const auto [Entry, IsNew] = Candidates.try_emplace(Way.Source);
  Candidate &Found = Entry->second;
  llvm::SetVector<const Expr *> Elements;
  for (const AccessRecord *Each : Accesses)
    if (Each->To.Element)
      Elements.insert(Each->To.Element);
    else
      Found.IsValid = false;
  std::set<Span> Spans;
  for (const Expr *Element : Elements) {
    const Span Text = Instance.Mentions.spanOfElement(Element);
    Found.IsValid &= Text && Spans.insert(Text).second &&
                     ASTContext::hasSameUnqualifiedType(
                         Element->getType(), elementTypeOf(Array->Type));
  }
  if (IsNew) {
    Found.Elements = Spans;
    Found.Model.Source = Way.Source;
    Found.Model.Wrapped = Way.From;
    Found.Model.Loc = locationOf(Accesses[0]->At.TreeLoc);
  }
  Found.IsValid &= Spans == Found.Elements &&
                   llvm::all_of(Way.Private, [&](const FieldDecl *Field) {
                     return isWorthEditing(Field);
                   });
  if (!Found.IsValid)
    return;
  Found.Private.append(Way.Private);
  Instance.Mentions.describeWrapped(Found.Model, Array->Type,
                                    Elements.getArrayRef());
  collectUses(Instance.Uses, Array, Found.Model.Uses);
  LocationSet Object;
  Object.insert(Array);
  Found.Model.Bindings.push_back(Instance.Table.bind(Object));
}

void WrappedArrays::finish() {
  if (Model.IsHost || !Model.IsDeviceLegal || !U.Model.For.Optimizes)
    return;
  for (auto &[Source, Found] : Candidates) {
    Capture &Own = Found.Model;
    // An array that is only subscripted by name gets a proxy under that name.
    const bool IsNamed =
        llvm::any_of(Model.Captured.Captures, [&](const Capture &Other) {
          return !Other.Wrapped &&
                 Own.Bindings.size() == Other.Bindings.size() &&
                 llvm::equal(Own.Bindings, Other.Bindings,
                             [](const Binding &A, const Binding &B) {
                               return A.ToElements == B.ToElements;
                             }) &&
                 (Other.Name != Own.Wrapped->Holder ||
                  llvm::none_of(Other.Mentions, [](const Mention &Each) {
                    return Each.What == Mention::Shape::Other;
                  }));
        });
    // A container's size is found from its pointers, which must stay bound.
    if (!Found.IsValid || IsNamed ||
        Own.Bindings.size() != Model.Tables.size() ||
        (Own.IsContainer && U.Model.For.hasTwoMemories()))
      continue;
    Own.IsUsed = true;
    Own.Name = Model.Captured.freshName("weft_array_" + Own.Wrapped->Name);
    expose(Found.Private);
    Model.Captured.Captures.push_back(Own);
  }
}

} // namespace weft
