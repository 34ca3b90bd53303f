//===- SharedDefinitions.cpp - Functions that several files define --------===//

#include "Frontend/Device/SharedDefinitions.h"
#include "Frontend/AST/Queries.h"
#include "Frontend/Device/Specifiers.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace weft {
namespace {

/// How a file comes to run its own copy of a function.
enum class Way {
  /// A symbol of its own, which its local types and static variables follow.
  NewSymbol,
  /// For one whose old symbol must stay.
  Inlining,
  None,
};

struct Choice {
  Way How = Way::None;
  /// If there is no way, why not and what to do.
  StringRef Obstacle = {};
};

bool hasStaticLocal(const FunctionDecl *Function) {
  bool Found = false;
  forEachStmt(Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      Found |= llvm::any_of(Declaration->decls(), [](const Decl *D) {
        const auto *Variable = dyn_cast<VarDecl>(D);
        return Variable && Variable->isStaticLocal() &&
               !(Variable->isConstexpr() &&
                 Variable->getType()->isScalarType());
      });
    return !Found;
  });
  return Found;
}

using Patterns = llvm::DenseSet<const FunctionDecl *>;

void addNamers(const DeclContext *Entity, Patterns &Found);

void addNamers(ArrayRef<TemplateArgument> Arguments, Patterns &Found) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Pack)
      addNamers(Each.pack_elements(), Found);
    else if (Each.getKind() == TemplateArgument::Type)
      addNamers(Each.getAsType()
                    .getNonReferenceType()
                    ->getPointeeOrArrayElementType()
                    ->getAsTagDecl(),
                Found);
}

/// Adds the functions whose symbols are a part of the symbol of \p Entity.
void addNamers(const DeclContext *Entity, Patterns &Found) {
  for (; Entity; Entity = Entity->getParent()) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Entity))
      addNamers(Class->getTemplateArgs().asArray(), Found);
    const auto *Function = dyn_cast<FunctionDecl>(Entity);
    if (!Function)
      continue;
    Found.insert(patternOf(Function));
    if (const auto *Arguments = Function->getTemplateSpecializationArgs())
      addNamers(Arguments->asArray(), Found);
  }
}

/// GCC ignores an ABI tag on these.
bool isGlobalTemplate(const FunctionDecl *Pattern) {
  return Pattern->getDescribedFunctionTemplate() &&
         Pattern->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

bool isExplicit(TemplateSpecializationKind Kind) {
  return Kind != TSK_Undeclared && Kind != TSK_ImplicitInstantiation;
}

Patterns namersOfStatics(const FileGraph &Graph) {
  Patterns Found;
  for (const FunctionDecl *Function : llvm::make_first_range(Graph.nodes()))
    if (Function && originOf(Function) == Origin::User &&
        hasStaticLocal(Function))
      addNamers(Function, Found);
  return Found;
}

class Isolator {
public:
  Isolator(Unit &U, const FileGraph &Graph) : U(U), Graph(Graph) {}
  void run();
  Choice choose(const FunctionDecl *Function);
  void apply(const FunctionDecl *Pattern, Way How);

private:
  bool isShared(const FunctionDecl *Function);
  bool isInOwnScope(const FunctionDecl *Function);
  bool needsOldSymbol(const FunctionDecl *Function) const;
  bool canInline(const FunctionDecl *Function) const;
  Span afterParameters(const FunctionDecl *Lambda);
  FileGraph::Functions withCallers(FileGraph::Functions Start,
                                   bool ThroughKernels);

  Unit &U;
  const FileGraph &Graph;
  FileGraph::Functions InKernels;
  /// A new symbol for one of these would make a second static variable.
  Patterns NameStatics;
  /// The text that moves into a struct whose name is this file's own.
  std::vector<Span> Moved;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 1>>
      Instances;
};

bool Isolator::isInOwnScope(const FunctionDecl *Function) {
  const Span Name = U.span(U.Sources.getFileLoc(Function->getLocation()));
  if (llvm::any_of(Moved, [&](Span Text) { return Text.contains(Name); }))
    return true;
  for (const FunctionDecl *Outer = enclosingFunction(Function); Outer;
       Outer = enclosingFunction(Outer))
    if (isLambdaCallOperator(Function) && choose(Outer).How == Way::NewSymbol)
      return true;
  return false;
}

bool Isolator::isShared(const FunctionDecl *Function) {
  return Function->hasBody() && Function->isExternallyVisible() &&
         (Function->isInlined() || Function->isTemplateInstantiation()) &&
         !U.Sources.isWrittenInMainFile(
             U.Sources.getExpansionLoc(patternOf(Function)->getLocation())) &&
         (originOf(Function) != Origin::User || !isInOwnScope(Function));
}

bool Isolator::needsOldSymbol(const FunctionDecl *Function) const {
  const FunctionDecl *Pattern = patternOf(Function);
  // Another file may define, or expect, an explicit instantiation.
  auto IsExplicit = [](const FunctionDecl *Each) {
    return isExplicit(Each->getTemplateSpecializationKind());
  };
  if (IsExplicit(Function))
    return true;
  if (const FunctionTemplateDecl *Template =
          Pattern->getDescribedFunctionTemplate();
      Template && llvm::any_of(Template->specializations(), IsExplicit))
    return true;
  for (const DeclContext *In = Pattern->getDeclContext(); In->isRecord();
       In = In->getParent())
    if (const ClassTemplateDecl *Template =
            cast<CXXRecordDecl>(In)->getDescribedClassTemplate();
        Template &&
        llvm::any_of(Template->specializations(), [&](const auto *Each) {
          return Each->isExplicitInstantiationOrSpecialization()
                     ? !Each->isExplicitSpecialization()
                     : llvm::any_of(Each->methods(), IsExplicit);
        }))
      return true;
  return hasStaticLocal(Pattern) || NameStatics.contains(Pattern) ||
         Pattern->isExternC() || Pattern->hasAttr<AbiTagAttr>() ||
         (isGlobalTemplate(Pattern) &&
          llvm::any_of(Pattern->redecls(), [](const FunctionDecl *Each) {
            return Each->getFriendObjectKind() != Decl::FOK_None ||
                   Each->getStorageClass() == SC_Extern;
          }));
}

bool Isolator::canInline(const FunctionDecl *Function) const {
  const FunctionDecl *Pattern = patternOf(Function);
  return !Pattern->hasAttr<NoInlineAttr>() && !Pattern->hasAttr<TargetAttr>() &&
         !Pattern->isVariadic() && !Graph.isAddressTaken(Pattern) &&
         llvm::none_of(Instances.lookup(Pattern), [&](const FunctionDecl *F) {
           return Graph.reachedFrom(Graph.at(F).Plain.Callees).contains(F) ||
                  Graph.at(F).InKernels.Callees.contains(F);
         });
}

/// Compilers agree on the place of a lambda's attribute only if it has
/// parameters and no specifiers.
Span Isolator::afterParameters(const FunctionDecl *Lambda) {
  const FunctionTypeLoc Type = Lambda->getFunctionTypeLoc();
  if (!Type || Type.getRParenLoc().isInvalid())
    return {};
  const std::optional<Token> Next =
      Lexer::findNextToken(Type.getRParenLoc(), U.Sources, U.AST.getLangOpts());
  return Next && Next->isOneOf(tok::l_brace, tok::arrow)
             ? U.span(Type.getRParenLoc()).atEnd()
             : Span();
}

Choice Isolator::choose(const FunctionDecl *Function) {
  const FunctionDecl *Pattern = patternOf(Function);
  if (originOf(Function) != Origin::User || Pattern->isImplicit() ||
      Pattern->isDefaulted())
    return {Way::None, "a library's or the compiler's own function calls it; "
                       "call it directly, or use the weft::atomic_ functions"};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isVirtual())
    return {Way::None, "it is virtual; define it in a source file, or use the "
                       "weft::atomic_ functions"};
  if (isLambdaCallOperator(Pattern)) {
    if (afterParameters(Pattern) && canInline(Function))
      return {Way::Inlining};
    return {Way::None, "this lambda cannot be inlined; make it a function"};
  }
  if (llvm::any_of(Pattern->redecls(), [&](const FunctionDecl *Each) {
        return !U.before(startOfSpecifiers(Each));
      }))
    return {Way::None, "it is spelt inside a macro; write it out"};
  // Pointers to it must compare equal, unless a kernel may call through one.
  auto MayRunInKernel = [&](const FunctionDecl *Each) {
    return InKernels.contains(Each) &&
           llvm::none_of(
               Graph.reachedFrom(Graph.at(Each).Plain.Callees),
               [&](const FunctionDecl *F) { return Graph.at(F).HasKernel; }) &&
           !Graph.at(Each).HasKernel;
  };
  if (!needsOldSymbol(Function) &&
      (!Graph.isAddressTaken(Pattern) ||
       llvm::any_of(Instances.lookup(Pattern), MayRunInKernel)))
    return {Way::NewSymbol};
  if (canInline(Function))
    return {Way::Inlining};
  return {Way::None, "it can be neither renamed nor inlined; define it in a "
                     "source file, or use the weft::atomic_ functions"};
}

void Isolator::apply(const FunctionDecl *Pattern, Way How) {
  const Span First = U.before(startOfSpecifiers(Pattern->getFirstDecl()));
  if (How == Way::NewSymbol && isGlobalTemplate(Pattern))
    return U.rewrite(RewriteKind::MakeStatic, First);
  if (How == Way::NewSymbol) {
    U.rewrite(RewriteKind::TagSymbol, First);
    // Clang reads the tag of a template's member from its definition.
    return U.rewrite(RewriteKind::TagSymbol,
                     U.before(startOfSpecifiers(Pattern)));
  }
  if (How == Way::None || Pattern->hasAttr<AlwaysInlineAttr>())
    return;
  if (isLambdaCallOperator(Pattern))
    return U.rewrite(RewriteKind::ForceInline, afterParameters(Pattern));
  for (const FunctionDecl *Each : Pattern->redecls())
    if (Each == Pattern || Each->getFriendObjectKind() == Decl::FOK_None)
      U.rewrite(RewriteKind::ForceInline, U.before(startOfSpecifiers(Each)),
                Each->isInlineSpecified() ? "" : "inline");
}

/// Another file's copy of a caller would call that file's copy of the callee.
FileGraph::Functions Isolator::withCallers(FileGraph::Functions Start,
                                           bool ThroughKernels) {
  for (size_t I = 0; I < Start.size(); ++I)
    for (const FunctionDecl *Caller : Graph.at(Start[I]).Callers)
      if ((ThroughKernels ||
           Graph.at(Caller).Plain.Callees.contains(Start[I])) &&
          !Start.contains(Caller) && isShared(Caller))
        Start.insert(Caller);
  return Start;
}

void Isolator::run() {
  // Edits that change a function's types, its rounding or its memory.
  std::set<Span> Changes;
  for (const Rewrite &Each : U.Model.Rewrites)
    if (Each.Kind == RewriteKind::ExactTerm ||
        Each.Kind == RewriteKind::VectorMath ||
        (Each.Kind == RewriteKind::DeviceGlobal && !U.Model.For.isGpu()) ||
        (Each.Kind == RewriteKind::DeviceStd && Each.Text == "sqrt"))
      Changes.insert(Each.Where);
  for (const Closure &Each : U.Model.Closures) {
    Changes.insert(Each.Text);
    if (Each.RunsInKernel)
      Moved.push_back(Each.Text);
  }
  for (const Kernel &Each : U.Model.Kernels)
    if (Each.Root->Text.File != 1)
      Moved.push_back(Each.Root->Text);
  auto IsChanged = [&](const FunctionDecl *Function) {
    if (Changes.empty() || originOf(Function) != Origin::User)
      return false;
    const Span Text = U.span(patternOf(Function)->getSourceRange());
    const auto First = Changes.lower_bound(Text.atBegin());
    return Text && First != Changes.end() && Text.contains(*First);
  };

  InKernels = Graph.reachedFromKernels();
  for (const FunctionDecl *Function : llvm::make_first_range(Graph.nodes()))
    if (Function)
      Instances[patternOf(Function)].push_back(Function);
  NameStatics = namersOfStatics(Graph);
  FileGraph::Functions Different;
  FileGraph::Functions Annotated;
  for (const auto &[Function, Own] : Graph.nodes())
    if (Function &&
        (Own.Plain.IsAnnotated || Own.HasKernel || IsChanged(Function)) &&
        isShared(Function)) {
      Different.insert(Function);
      if (Own.Plain.IsAnnotated)
        Annotated.insert(Function);
    }
  for (const FunctionDecl *Function :
       withCallers(Different, /*ThroughKernels=*/true))
    apply(patternOf(Function), choose(Function).How);

  // Any copy of a kernel gives its result, but not any copy of what it calls.
  const FileGraph::Functions Needed =
      withCallers(Annotated, /*ThroughKernels=*/false);
  auto IsWritten = [](const FunctionDecl *F) {
    return originOf(F) == Origin::User && !patternOf(F)->isImplicit();
  };
  for (const FunctionDecl *Function : Needed) {
    const Choice Made = choose(Function);
    if (Made.How != Way::None || !InKernels.contains(Function))
      continue;
    FileGraph::Functions Blamed;
    if (IsWritten(Function))
      Blamed.insert(Function);
    else
      Blamed = Graph.at(Function).Plain.Callees;
    for (const FunctionDecl *Each : Blamed)
      if (IsWritten(Each) && Needed.contains(Each))
        U.report(Diag::SharedDefinition, patternOf(Each)->getLocation(),
                 {displayName(Each), Made.Obstacle.str()});
  }
}

} // namespace

void isolateSharedDefinitions(Unit &U, const FileGraph &Graph) {
  Isolator(U, Graph).run();
}

/// The function whose symbol those of \p Function follow, if the linker may
/// choose another file's.
static const FunctionDecl *sharedScopeOf(const FunctionDecl *Function) {
  while (const FunctionDecl *Outer = enclosingFunction(Function))
    Function = Outer;
  return Function->isExternallyVisible() &&
                 (Function->isInlined() || Function->isTemplateInstantiation())
             ? Function
             : nullptr;
}

OwnSymbols::OwnSymbols(Unit &U, const FileGraph &Graph)
    : U(U), Graph(Graph), NameStatics(namersOfStatics(Graph)) {}

bool OwnSymbols::canBeOwn(const FunctionDecl *Function) const {
  const FunctionDecl *Scope = sharedScopeOf(Function);
  return !Scope || (!NameStatics.contains(patternOf(Scope)) &&
                    Isolator(U, Graph).choose(Scope).How == Way::NewSymbol);
}

void OwnSymbols::makeOwn(const FunctionDecl *Function) const {
  if (const FunctionDecl *Scope = sharedScopeOf(Function))
    Isolator(U, Graph).apply(patternOf(Scope), Way::NewSymbol);
}

} // namespace weft
