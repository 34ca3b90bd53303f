//===- Inlining.cpp - Calls whose kernels are put among their neighbours --===//

#include "Frontend/Schedule/Inlining.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Analysis/PointsTo.h"
#include "Frontend/OpenMP/Constructs.h"
#include "Frontend/Schedule/HostScalars.h"
#include "Frontend/Schedule/NameLookup.h"
#include "Frontend/Schedule/Substitution.h"
#include "Support/Escape.h"

using namespace clang;

namespace weft::schedule {

namespace {

using Renaming = std::map<std::string, std::string, std::less<>>;

/// Stands for the number of the outermost call.
constexpr const char *CallNumber = "weft_call_number";

/// Statements in the names of one function, with their calls inlined.
struct Fragment {
  std::string Text;
  Vocabulary Words;
  /// The variables that they declare: in the block, and within kernels.
  std::set<std::string> Locals;
  std::set<std::string> Inner;
  PlainArguments Passed;
  /// The definitions that may be left without a caller.
  TextEdits Markings;
  std::vector<openmp::LineRange> Lines;
  size_t Kernels = 0;
  bool UsesThisPlainly = true;

  void add(const Fragment &Other) {
    Words.add(Other.Words);
    Locals.insert(Other.Locals.begin(), Other.Locals.end());
    Inner.insert(Other.Inner.begin(), Other.Inner.end());
    Passed.insert_range(Other.Passed);
    Markings.insert(Other.Markings.begin(), Other.Markings.end());
    llvm::append_range(Lines, Other.Lines);
    Kernels += Other.Kernels;
    UsesThisPlainly &= Other.UsesThisPlainly;
  }
};

class Inliner : public ConstDynamicRecursiveASTVisitor {
public:
  Inliner(Unit &U, const RunFinder &Runs, SourceText &Source)
      : U(U), Runs(Runs), Source(Source), Names(U) {}

  bool TraverseDecl(const Decl *D) override {
    if (!D || isLibrary(D) || D->isTemplated() ||
        U.Sources.isInSystemHeader(D->getLocation()))
      return true;
    const llvm::SaveAndRestore Within(
        Function, isa<FunctionDecl>(D) ? cast<FunctionDecl>(D) : Function);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(const Stmt *S) override {
    if (!S || loopKindOf(S) || isa<OMPExecutableDirective>(S))
      return true;
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    if (Lambda && Lambda->isGenericLambda())
      return true;
    const llvm::SaveAndRestore<const FunctionDecl *> Within(
        Function, Lambda ? Lambda->getCallOperator() : Function);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool VisitCompoundStmt(const CompoundStmt *Block) override {
    // Testing a statement for side effects enters all that it calls.
    if (!Function || !reachesKernel(Function))
      return true;
    std::vector<InlinedCall> Calls;
    size_t Neighbours = 0;
    auto EndRun = [&] {
      if (std::exchange(Neighbours, 0) > 1)
        llvm::append_range(Found, Calls);
      Calls.clear();
    };
    for (const Stmt *Each : Block->body()) {
      if (Runs.Members.contains(Each)) {
        ++Neighbours;
      } else if (std::optional<Fragment> Code = expand(Each, Function)) {
        Code->Text = renamed(
            Code->Text,
            {{CallNumber, std::to_string(Found.size() + Calls.size())}});
        Code->Lines.push_back(linesOf(Each));
        Calls.push_back({Code->Markings, Code->Lines});
        replaceCall(Each, *Code, Calls.back().Edits);
        ++Neighbours;
      } else if (!isScalarCode(U, Each, Each, /*WithSizes=*/true)) {
        EndRun();
      }
    }
    EndRun();
    return true;
  }

  std::vector<InlinedCall> Found;

private:
  /// A recursion finds the first answer.
  bool reachesKernel(const FunctionDecl *Caller) {
    if (!Caller || !Caller->hasBody(Caller) || isLibrary(Caller))
      return false;
    if (const auto [Known, IsNew] = ReachesKernel.try_emplace(Caller, false);
        !IsNew)
      return Known->second;
    const bool Reaches = anyStmt(Caller->getBody(), [&](const Stmt *S) {
      const auto *Call = dyn_cast<CallExpr>(S);
      return Runs.Members.contains(S) ||
             (Call && reachesKernel(Call->getDirectCallee()));
    });
    return ReachesKernel[Caller] = Reaches;
  }

  openmp::LineRange linesOf(const Stmt *S) const {
    return {openmp::placeOf(S->getBeginLoc(), U.Sources),
            U.Sources.getPresumedLineNumber(S->getEndLoc())};
  }

  /// The call of a user's function that \p S may make before all else.
  const CallExpr *callIn(const Stmt *S) const {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      const auto *Local = Declaration->isSingleDecl()
                              ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                              : nullptr;
      return Local && Local->hasLocalStorage() && Local->hasInit() &&
                     Local->getType()->isArithmeticType() &&
                     !usesName(Local->getInit(), Local->getDeclName())
                 ? callIn(Local->getInit())
                 : nullptr;
    }
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      return Return->getRetValue() &&
                     Return->getRetValue()->getType()->isArithmeticType()
                 ? callIn(Return->getRetValue())
                 : nullptr;
    if (const auto *Both = dyn_cast<BinaryOperator>(S)) {
      if (Both->isLogicalOp() || Both->isCommaOp() ||
          !Both->getType()->isArithmeticType())
        return nullptr;
      for (auto [One, Other] : {std::pair(Both->getRHS(), Both->getLHS()),
                                std::pair(Both->getLHS(), Both->getRHS())})
        if (isScalarCode(U, Other, S, /*WithSizes=*/true) &&
            !hasSideEffects(U, Other))
          return callIn(One);
      return nullptr;
    }
    if (isa<ParenExpr, ImplicitCastExpr, ExprWithCleanups, UnaryOperator>(S))
      return callIn(*S->child_begin());
    const auto *Call = dyn_cast<CallExpr>(S);
    if (Call && Call->getNumArgs() == 1 &&
        identifierOf(Call->getDirectCallee()) == "sqrt" &&
        originOf(Call->getDirectCallee()) != Origin::User)
      return callIn(Call->getArg(0));
    return Call && Call->getDirectCallee() && !isa<CXXOperatorCallExpr>(Call)
               ? Call
               : nullptr;
  }

  std::string resultOf(const CallExpr *Call) {
    return fmt::format(
        "weft_call{}",
        Numbers.try_emplace(Call, Numbers.size() + 1).first->second);
  }
  std::string prefixOf(const CallExpr *Call) { return resultOf(Call) + "_"; }

  void replaceCall(const Stmt *S, const Fragment &Code, TextEdits &Edits) {
    const CallExpr *Call = callIn(S);
    const FileRange Statement = Source.statement(S);
    Edits.insert({Statement, TextEdit::Kind::Region,
                  Code.Text + Source.fileMarker(S->getBeginLoc()) +
                      Source.indentationOf(S->getBeginLoc())});
    Edits.insert(isa<Expr>(S) && strip(cast<Expr>(S)) == Call
                     ? replacement(Statement)
                     : replacement(Source.range(Call->getSourceRange()),
                                   resultOf(Call)));
  }

  std::string renamed(StringRef Text, const Renaming &NewNames) const {
    std::string Result;
    size_t Copied = 0;
    forEachIdentifier(
        Text, U.AST.getLangOpts(),
        [&](StringRef Name, size_t At, bool IsQualified) {
          const auto New = NewNames.find(std::string_view(Name));
          if (New == NewNames.end() || IsQualified)
            return;
          Result.append(Text.slice(Copied, At)).append(New->second);
          Copied = At + Name.size();
        });
    return Result.append(Text.substr(Copied));
  }

  /// None unless all are types of numbers.
  std::optional<Renaming>
  templateArgumentsOf(const FunctionDecl *Callee) const {
    Renaming Types;
    if (Callee->getTemplatedKind() == FunctionDecl::TK_NonTemplate)
      return Types;
    const FunctionTemplateDecl *Template =
        patternOf(Callee)->getDescribedFunctionTemplate();
    if (!Template || !Callee->isTemplateInstantiation() ||
        Template->getDeclContext()->isDependentContext())
      return std::nullopt;
    for (auto [Parameter, Argument] :
         llvm::zip(*Template->getTemplateParameters(),
                   Callee->getTemplateSpecializationArgs()->asArray())) {
      const QualType Type = Argument.getKind() == TemplateArgument::Type
                                ? Argument.getAsType()
                                : QualType();
      if (Type.isNull() || !Type->isBuiltinType() ||
          !Type->isArithmeticType() || Type.hasQualifiers())
        return std::nullopt;
      // `T(x)` needs a name of one word.
      const std::string Name = plainNameOf(Type, U.AST);
      Types[Parameter->getNameAsString()] =
          Name.find(' ') == std::string::npos
              ? Name
              : fmt::format("decltype(static_cast<{}>(0))", Name);
    }
    return Types;
  }

  bool isPlainFunction(const FunctionDecl *Callee) const {
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    const QualType Result = Callee->getReturnType();
    return originOf(Callee) == Origin::User && !identifierOf(Callee).empty() &&
           !U.Sources.isInSystemHeader(Callee->getLocation()) &&
           !enclosingFunction(Callee) && templateArgumentsOf(Callee) &&
           !Callee->isVariadic() &&
           Callee->getFriendObjectKind() == Decl::FOK_None &&
           !Callee->getType()->castAs<FunctionProtoType>()->isNothrow() &&
           (Result->isVoidType() ||
            (Result->isBuiltinType() && Result->isArithmeticType())) &&
           (!Method || (!Method->isVirtual() &&
                        !Method->isExplicitObjectMemberFunction())) &&
           llvm::all_of(Callee->getMostRecentDecl()->attrs(),
                        llvm::IsaPred<UnusedAttr, WarnUnusedResultAttr,
                                      AlwaysInlineAttr>) &&
           isa<CompoundStmt>(Callee->getBody());
  }

  /// Finds the statements' kernels and calls, and the edits that they need.
  bool readStatements(const FunctionDecl *Callee, Fragment &Body,
                      TextEdits &Edits, std::vector<Fragment> &Calls) {
    const auto *Block = cast<CompoundStmt>(Callee->getBody());
    for (const Stmt *Each : Block->body()) {
      const auto *Return = dyn_cast<ReturnStmt>(Each);
      if (Return && (Each != Block->body_back() || !Return->getRetValue() ||
                     Callee->getReturnType()->isVoidType()))
        return false;
      if (const auto Kernel = Runs.Members.find(Each);
          Kernel != Runs.Members.end()) {
        const RunFinder::Member &Own = Kernel->second;
        Edits.insert({Source.statement(Own.Kernel->getSubStmt()),
                      TextEdit::Kind::Attribute,
                      fmt::format("[[weft::weft_call({}){}]] ", CallNumber,
                                  findAttribute(Own.Kernel, "name")
                                      ? ""
                                      : ", weft::name(" +
                                            quoteForCxx(Own.Part.Name) + ")")});
        ++Body.Kernels;
        if (!Own.KeepsHandles)
          return false;
      } else if (std::optional<Fragment> Code = expand(Each, Callee)) {
        replaceCall(Each, *Code, Edits);
        Calls.push_back(std::move(*Code));
      } else if (Return ? hasSideEffects(U, Return->getRetValue())
                        : !isScalarCode(U, Each, Each, /*WithSizes=*/true)) {
        return false;
      }
      if (const auto *Declaration = dyn_cast<DeclStmt>(Each))
        for (const Decl *D : Declaration->decls())
          Body.Locals.insert(cast<VarDecl>(D)->getNameAsString());
      // A conversion to the result's type is the same in an initialiser.
      if (Return) {
        Edits.insert(replacement(
            Source.range(Return->getReturnLoc()),
            fmt::format("[[maybe_unused]] const {} weft_result =",
                        plainNameOf(Callee->getReturnType(), U.AST))));
        Body.Locals.insert("weft_result");
      }
    }
    return (Body.Kernels > 0 || !Calls.empty()) &&
           (Callee->getReturnType()->isVoidType() ||
            Body.Locals.contains("weft_result"));
  }

  /// Sorts the names that \p Callee declares. False unless a name tells its
  /// variable.
  bool readNames(const FunctionDecl *Callee, Fragment &Body) const {
    const std::set<std::string> Foreign = outerNamesIn(Callee);
    bool IsPlain = true;
    const Parents Tree(Callee->getBody());
    forEachStmt(Callee->getBody(), [&](const Stmt *S) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        IsPlain &= llvm::all_of(Declaration->decls(),
                                llvm::IsaPred<VarDecl, OMPCapturedExprDecl>);
      if (const auto *This = dyn_cast<CXXThisExpr>(S))
        Body.UsesThisPlainly &= isUsedPlainly(This, Tree, Body.Passed);
      return IsPlain &= !isa<LambdaExpr, StmtExpr, UserDefinedLiteral>(S) &&
                        !asksForFunctionName(S);
    });
    const std::multiset<std::string> Declared = namesDeclaredIn(Callee);
    for (const std::string &Name : Declared) {
      const bool IsRenamed =
          Body.Locals.contains(Name) ||
          llvm::any_of(Callee->parameters(), [&](const ParmVarDecl *Each) {
            return identifierOf(Each) == Name;
          });
      if (!Foreign.contains(Name))
        Body.Words.Own.insert(Name);
      if (!IsRenamed)
        Body.Inner.insert(Name);
      else if (Declared.count(Name) > 1 || Foreign.contains(Name))
        return false;
    }
    return IsPlain && !Body.Words.All.contains("decltype") &&
           !Body.Words.All.contains("__COUNTER__");
  }

  std::optional<Fragment> readBody(const FunctionDecl *Callee) {
    constexpr size_t MostKernels = 16;
    Fragment Body;
    TextEdits Edits;
    std::vector<Fragment> Calls;
    if (!isPlainFunction(Callee) || !readStatements(Callee, Body, Edits, Calls))
      return std::nullopt;
    const Stmt *Block = Callee->getBody();
    FileRange Text = Source.range(Block->getSourceRange());
    if (Callee->getLocation().isMacroID() || Block->getBeginLoc().isMacroID() ||
        Block->getEndLoc().isMacroID() || Source.takeFailure())
      return std::nullopt;
    ++Text.Begin;
    --Text.End;
    const std::optional<Vocabulary> Words =
        vocabularyOf(U, Block, Source.verbatim(Text));
    // A pragma might have silenced warnings that a copy would give.
    if (!Words || !canBeCopied(Block, Source.verbatim(Text)) ||
        Source.verbatim({Text.File, 0, Text.Begin})
            .contains("diagnostic ignored"))
      return std::nullopt;
    Body.Words = *Words;
    Body.Lines.push_back(linesOf(Block));
    for (const Fragment &Each : Calls)
      Body.Passed.insert_range(Each.Passed);
    if (!readNames(Callee, Body))
      return std::nullopt;
    const Renaming Types = templateArgumentsOf(Callee).value_or(Renaming());
    for (const Fragment &Each : Calls) {
      // Here a template parameter would hide that name.
      if (llvm::any_of(llvm::make_first_range(Types),
                       [&](const std::string &Name) {
                         return Each.Words.All.contains(Name);
                       }))
        return std::nullopt;
      Body.add(Each);
    }
    // Renaming goes by tokens, and would catch a callee's own variables too.
    auto IsTaken = [&](const std::string &Name) {
      return Body.Inner.contains(Name) || Body.Words.InMacros.contains(Name);
    };
    if (llvm::any_of(Body.Locals, IsTaken) ||
        llvm::any_of(Callee->parameters(), [&](const ParmVarDecl *Each) {
          return IsTaken(Each->getNameAsString());
        }))
      return std::nullopt;

    for (const std::string &Name : llvm::make_first_range(Types)) {
      if (IsTaken(Name))
        return std::nullopt;
      Body.Words.All.erase(Name);
      Body.Words.Unqualified.erase(Name);
    }
    if (!Callee->isExternallyVisible() && Types.empty())
      Body.Markings.insert({Source.range(Callee->getLocation()),
                            TextEdit::Kind::Attribute, "",
                            " [[maybe_unused]]"});
    Body.Text = Source.fileMarker(Block->getBeginLoc()) +
                renamed(editedCopy(Text, Edits, Source.Files), Types);
    return Body.Kernels <= MostKernels ? std::optional(std::move(Body))
                                       : std::nullopt;
  }

  /// A function that is being read has none, which ends a recursion.
  const std::optional<Fragment> &bodyOf(const FunctionDecl *Callee) {
    const auto [Known, IsNew] = Bodies.try_emplace(Callee);
    if (IsNew) {
      Known->second = readBody(Callee);
      Source.takeFailure();
    }
    return Known->second;
  }

  /// A method must be called on the caller's own object.
  static bool keepsThis(const CallExpr *Call, const Fragment &Body) {
    const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
    if (!Member)
      return isa<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    const Expr *Object = Member->getImplicitObjectArgument();
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Object);
        Cast && Cast->getCastKind() == CK_NoOp && Body.UsesThisPlainly)
      Object = Cast->getSubExpr();
    return isa<CXXThisExpr>(Object);
  }

  /// Gives \p Parameter a new name, and may declare that in \p Copies.
  bool bind(const ParmVarDecl *Parameter, const CallExpr *Call, Fragment &Code,
            Renaming &NewNames, std::string &Copies) {
    const Expr *Argument = Call->getArg(Parameter->getFunctionScopeIndex());
    const std::string Name = Parameter->getNameAsString();
    if (const std::optional<Substitute> Found =
            substituteFor(U, Parameter, Call, Code.Passed)) {
      auto IsHidden = [&](const Stmt *S) {
        const auto *Variable = dyn_cast<DeclRefExpr>(S);
        const auto *Member = dyn_cast<MemberExpr>(S);
        const NamedDecl *Root = Variable ? Variable->getDecl()
                                : Member && Member->isImplicitAccess()
                                    ? Member->getMemberDecl()
                                    : nullptr;
        return S->getBeginLoc().isMacroID() || S->getEndLoc().isMacroID() ||
               (Root && Code.Inner.contains(Root->getNameAsString()));
      };
      if (!anyStmt(Found->Path, IsHidden)) {
        NewNames[Name] = Source.text(Found->Path);
        if (Found->IsPlain)
          Code.Passed.insert(Found->Path);
        return true;
      }
    }
    const QualType Type = Parameter->getType();
    if (!Type->isArithmeticType() || Type->isEnumeralType() ||
        Type.isVolatileQualified() || Name.empty() ||
        isa<CXXDefaultArgExpr>(Argument) || hasSideEffects(U, Argument))
      return false;
    // A constant would invite warnings.
    const VariableUses::Uses &Uses = U.Variables.of(Parameter);
    const bool NeedsConst =
        Type.isConstQualified() &&
        !llvm::all_of(Uses.Mentions, [&](const Expr *Each) {
          return isUsedPlainly(Each, *Uses.Tree, Code.Passed);
        });
    NewNames[Name] = prefixOf(Call) + Name;
    Code.Locals.insert(NewNames[Name]);
    Copies += fmt::format("[[maybe_unused]] {}{} {} = {}; ",
                          NeedsConst ? "const " : "", plainNameOf(Type, U.AST),
                          NewNames[Name], Source.text(Argument));
    return true;
  }

  /// The statements that do what the call in \p S does.
  std::optional<Fragment> expand(const Stmt *S, const FunctionDecl *Caller) {
    const CallExpr *Call = callIn(S);
    const FunctionDecl *Callee = nullptr;
    if (!Call || !Call->getDirectCallee()->hasBody(Callee) ||
        Call->getBeginLoc().isMacroID() || Call->getEndLoc().isMacroID())
      return std::nullopt;
    std::optional<Fragment> Code = bodyOf(Callee);
    if (!Code || Callee == Caller || !keepsThis(Call, *Code) ||
        !Names.findsTheSame(Code->Words, Callee, Caller, Call->getBeginLoc()))
      return std::nullopt;
    Renaming NewNames;
    for (const std::string &Name : std::exchange(Code->Locals, {})) {
      StringRef Short = Name;
      Short.consume_front("weft_");
      Code->Locals.insert(NewNames[Name] = Name == "weft_result"
                                               ? resultOf(Call)
                                               : prefixOf(Call) + Short.str());
    }
    std::string Copies;
    for (const ParmVarDecl *Each : Callee->parameters())
      if (!bind(Each, Call, *Code, NewNames, Copies))
        return std::nullopt;
    Code->Text = Copies + renamed(Code->Text, NewNames);
    // The caller's own variables may have these names.
    for (const std::string &Name : llvm::make_first_range(NewNames))
      if (Code->Words.Own.erase(Name) != 0) {
        Code->Words.All.erase(Name);
        Code->Words.Unqualified.erase(Name);
      }
    const FileRange Text = Source.statement(S);
    if (Source.takeFailure() || hasDirective(Source.verbatim(Text)) ||
        anyStmt(Call, asksForFunctionName) || usesLineNumber(Call, U.Sources))
      return std::nullopt;
    return Code;
  }

  Unit &U;
  const RunFinder &Runs;
  SourceText &Source;
  NameLookup Names;
  const FunctionDecl *Function = nullptr;
  std::map<const FunctionDecl *, std::optional<Fragment>> Bodies;
  llvm::DenseMap<const FunctionDecl *, bool> ReachesKernel;
  llvm::DenseMap<const CallExpr *, size_t> Numbers;
};

} // namespace

std::vector<InlinedCall> inlineCalls(Unit &U, const RunFinder &Runs,
                                     SourceText &Source) {
  Inliner Calls(U, Runs, Source);
  if (!Runs.Members.empty())
    Calls.TraverseDecl(U.AST.getTranslationUnitDecl());
  return std::move(Calls.Found);
}

} // namespace weft::schedule
