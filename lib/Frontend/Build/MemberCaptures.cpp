//===- MemberCaptures.cpp - Arrays inside captured objects ----------------===//

#include "Frontend/Build/MemberCaptures.h"
#include "Frontend/Analysis/UsePaths.h"
#include "Frontend/Device/UseCollector.h"

using namespace clang;

namespace weft {

/// A member whose elements lie outside its object.
static bool isHandle(QualType Type) {
  return isArrayHandle(Type) || isSequenceHandle(Type) ||
         Type->isObjectPointerType();
}

static const FieldDecl *plainFieldOf(const Stmt *S) {
  const auto *Member = dyn_cast_or_null<MemberExpr>(S);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && Field->getIdentifier() && !Member->hasQualifier() &&
                 originOf(Field) == Origin::User &&
                 !Field->getParent()->isUnion() &&
                 !Field->getParent()->hasAttr<PackedAttr>()
             ? Field
             : nullptr;
}

/// Follows dots outwards from a mention of a capture to a handle, and adds
/// their names to \p Path. Null if they lead to none.
static const Expr *handleBeneath(const Expr *Mention, const Parents &Tree,
                                 std::string &Path) {
  while (!isHandle(Mention->getType())) {
    const Stmt *User = Tree.of(Mention);
    while (isa_and_nonnull<ImplicitCastExpr>(User))
      User = Tree.of(User);
    const FieldDecl *Field = plainFieldOf(User);
    if (!Field || cast<MemberExpr>(User)->isArrow())
      return nullptr;
    Path += (Twine(Path.empty() ? "" : ".") + Field->getName()).str();
    Mention = cast<Expr>(User);
  }
  return Path.empty() ? nullptr : Mention;
}

/// A lambda may not capture the new name, and a reducer has a name of its own.
bool MemberCaptures::canRename(const Expr *Mention, const Parents &Tree) const {
  if (Mention->getBeginLoc().isMacroID() || Mention->getEndLoc().isMacroID() ||
      !U.span(Mention))
    return false;
  for (const Stmt *Part = Mention; Part; Part = Tree.of(Part)) {
    const auto *Annotated = dyn_cast_or_null<AttributedStmt>(Tree.of(Part));
    if (isa<LambdaExpr>(Part) || Trees.reducedMention(Part).Of ||
        (Annotated && Annotated->getSubStmt() != Part))
      return false;
  }
  return true;
}

void MemberCaptures::addInstance(const KernelInstance &Instance) {
  ++Instances;
  const Parents &Tree = Instance.Mentions.tree();
  std::map<Path, Mentions> Found;
  for (const FreeNames::Name &Name : Instance.Names) {
    const Capture *Object = Model.Captured.find(Name.Key);
    if (!Object || Object->IsPack)
      continue;
    MentionCounts[Name.Key] += Name.Uses.size();
    for (const Expr *Use : Name.Uses) {
      // A mention of `*this` includes its first member.
      const FieldDecl *First = Name.Decl ? nullptr : plainFieldOf(Use);
      if (!Name.Decl && !First)
        continue;
      std::string Members = First ? First->getNameAsString() : "";
      if (const Expr *Handle = handleBeneath(Use, Tree, Members);
          Handle && canRename(Handle, Tree))
        Found[{Name.Key, Members}].push_back(Handle);
    }
  }

  for (const auto &[Where, Each] : Found) {
    Candidate &Member = Candidates[Where];
    Instance.Mentions.describe(Member.Model, Each[0]->getType(), Each);
    add(Member, Where.first, Each, Instance);
  }
}

void MemberCaptures::add(Candidate &Member, const std::string &Object,
                         const Mentions &Found,
                         const KernelInstance &Instance) {
  std::set<Span> Spans;
  for (const Expr *Mention : Found)
    Spans.insert(U.span(Mention));
  if (Instances == 1) {
    Member.Spans = Spans;
    Member.Model.Loc = locationOf(Found[0]->getExprLoc());
  }
  if (Spans == Member.Spans && Spans.size() == Found.size())
    ++Member.Instances;

  LocationSet Own;
  const auto Evaluated = Instance.Facts.Fields.lookup(plainFieldOf(Found[0]));
  for (const Expr *Mention : Found)
    Own.set_union(Evaluated.lookup(Mention));
  if (Own.empty())
    collectUses(Instance.Uses, nullptr, Member.Model.Uses);
  for (const AbstractLocation *Each : Own) {
    collectUses(Instance.Uses, Each, Member.Model.Uses);
    for (const AbstractLocation *Whole : Instance.Captured.at(Object))
      if (Each->isWithin(Whole))
        Member.UsePaths.insert(usePathOf(*Each, Whole->referent()).Text);
    Member.IsShared |= Instance.Uses.hasIdentity(*Each);
    Member.Model.HasIdentity.merge(Instance.Uses.hasIdentity(*Each));
  }
  Member.Model.Bindings.push_back(Instance.Table.bind(Own));
  // The same member of another captured object is another member.
  for (const auto &[Mention, Locations] : Evaluated)
    Member.IsShared |= !llvm::is_contained(Found, Mention) &&
                       llvm::any_of(Locations, [&](AbstractLocation *Other) {
                         return !Other->isOutside() || Own.contains(Other);
                       });
}

void MemberCaptures::split(const Path &Where, Candidate &Member) {
  const auto &[Name, Members] = Where;
  Capture &Object = *Model.Captured.find(Name);
  if (Member.UsePaths.size() == 1)
    for (auto &[Beneath, Each] : Member.Model.Uses)
      if (const auto Same =
              Object.Uses.find(extendPath(*Member.UsePaths.begin(), Beneath));
          Same != Object.Uses.end())
        Each.Subscripts = Same->second.Subscripts;
  if (!Member.IsShared)
    for (const std::string &Each : Member.UsePaths)
      eraseUsesWithin(Object.Uses, Each);
  MentionCounts[Name] -= Member.Spans.size() * Instances;
  Object.IsUsed = MentionCounts[Name] != 0;

  Capture &Own = Member.Model;
  Own.IsUsed = true;
  Own.Name = Own.Source =
      Name == SelfName ? "this->" + Members : Object.Source + '.' + Members;
  Own.Name = Model.Captured.freshName("weft_member_" +
                                      U.Model.sourceNameOf(Model, Own));

  for (const Span Mention : Member.Spans) {
    std::erase_if(U.Model.Rewrites, [&](const Rewrite &Inner) {
      return Mention.contains(Inner.Where) &&
             llvm::is_contained({RewriteKind::This, RewriteKind::ImplicitThis,
                                 RewriteKind::Rename},
                                Inner.Kind);
    });
    U.rewrite(RewriteKind::Rename, Mention, Own.Name);
  }
  Model.Captured.Captures.push_back(Own);
}

/// Whether the kernel acts on the whole of an object that holds the member.
static bool usesOwnerOf(const std::set<std::string> &Paths,
                        const Capture &Object) {
  return llvm::any_of(Object.Uses, [&](const auto &Owner) {
    return (Owner.second.Writes || Owner.second.IsDeep) &&
           llvm::any_of(Paths, [&](const std::string &Member) {
             return Member != Owner.first && isPathWithin(Member, Owner.first);
           });
  });
}

static bool usesElements(const Capture &Member) {
  return llvm::any_of(Member.Uses, [](const auto &Each) {
    return !Each.first.empty() && (Each.second.Reads || Each.second.Writes);
  });
}

void MemberCaptures::finish() {
  if (Model.IsHost || !Model.IsDeviceLegal || !U.Model.For.Optimizes)
    return;
  for (auto &[Where, Member] : Candidates) {
    // A second name for written elements would spoil every launch's proof that
    // none overlap.
    if (Member.Instances == Instances && usesElements(Member.Model) &&
        !(Member.IsShared && Member.Model.isWritten()) &&
        !usesOwnerOf(Member.UsePaths, *Model.Captured.find(Where.first)))
      split(Where, Member);
  }
}

} // namespace weft
