//===- Runs.cpp - Neighbouring kernels that might be fused ----------------===//

#include "Frontend/Schedule/Runs.h"
#include "Frontend/AST/Names.h"
#include "Frontend/Schedule/HostScalars.h"
#include "Support/LineEnds.h"

using namespace clang;

namespace weft::schedule {

using Member = RunFinder::Member;

/// A longer run is cut, which also bounds the time spent on it.
static constexpr size_t LongestRun = 16;

/// True if \p Between only computes numbers that \p Earlier has no part in.
static bool commutes(const Nest &In, const Stmt *Between,
                     const Member &Earlier) {
  auto IsUsed = [&](const Decl *D) {
    return !D || usesName(Earlier.Whole, cast<NamedDecl>(D)->getDeclName());
  };
  auto Interferes = [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      return llvm::any_of(Declaration->decls(), IsUsed);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return llvm::any_of(Earlier.Syntax->Reducers,
                          [&](const ReducerSyntax &Each) {
                            return mentions(Each.Objects[0], Name->getDecl());
                          });
    const Operation Op = operationOf(S);
    return Op.modifies() && IsUsed(namedVariable(Op.Left));
  };
  return isScalarCode(In.U, Between, In.Root.Statement, Earlier.KeepsHandles) &&
         !anyStmt(Between, Interferes);
}

/// True if no kernel can change \p E, which a later one evaluates anew.
static bool isFixed(const Nest &In, const Expr *E, bool WithSizes = false) {
  return isScalarCode(In.U, E, In.Root.Statement, WithSizes) &&
         !E->HasSideEffects(In.U.AST, /*IncludePossibleEffects=*/false);
}

/// The condition, if \p S chooses between OpenMP's copy of a loop and its
/// kernel.
static const Expr *testForOneThread(const Stmt *S) {
  const auto *If = dyn_cast_or_null<IfStmt>(S);
  const VarDecl *Test = If ? If->getConditionVariable() : nullptr;
  return identifierOf(Test) == "weft_alone" ? Test->getInit() : nullptr;
}

static bool isFixedTest(const Nest &In, const Expr *Test) {
  Test = strip(Test);
  if (const auto *Both = dyn_cast<BinaryOperator>(Test);
      Both && (Both->isLogicalOp() || Both->isEqualityOp()))
    return isFixedTest(In, Both->getLHS()) && isFixedTest(In, Both->getRHS());
  const auto *Call = dyn_cast<CallExpr>(Test);
  return Call ? identifierOf(Call->getDirectCallee()) == "omp_get_max_threads"
              : isFixed(In, Test);
}

namespace {
/// A kernel's statement in its block.
struct Enclosure {
  const Stmt *Whole;
  /// The test that selects OpenMP's copy for one thread.
  const Expr *Unless = nullptr;
  /// The condition of an `if` around it, which can move into its body.
  const Expr *Guard = nullptr;
};
} // namespace

static bool canMoveIntoBody(const Nest &In, const IfStmt *If) {
  // A GPU's compiler may round a product and a sum together.
  auto MayContract = [](const Stmt *S) {
    return operationOf(S).Kind == OO_Star &&
           cast<Expr>(S)->getType()->isFloatingType();
  };
  auto IsNamed = [&](const ValueDecl *D) {
    return usesName(If->getCond(), D->getDeclName());
  };
  return !If->getElse() && !If->getInit() && !If->getConditionVariable() &&
         !If->isConstexpr() && !If->isConsteval() &&
         !anyStmt(If->getCond(), MayContract) && isFixed(In, If->getCond()) &&
         !usesLineNumber(If->getCond(), In.U.Sources) &&
         llvm::none_of(
             In.Root.Axes,
             [&](const AxisSyntax &Axis) { return IsNamed(Axis.Counter); }) &&
         llvm::none_of(In.Root.Reducers, [&](const ReducerSyntax &Each) {
           const ValueDecl *Total = namedVariable(Each.Objects[0]);
           return !Total || IsNamed(Total);
         });
}

static Enclosure enclosureOf(const Nest &In, const Parents &Function) {
  Enclosure Found{In.Root.Statement};
  if (const Expr *Test = testForOneThread(Function.of(Found.Whole));
      Test && isFixedTest(In, Test))
    Found = {Function.of(Function.of(Found.Whole)), Test};
  const Stmt *Around = Function.of(Found.Whole);
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Around);
      Block && Block->size() == 1)
    Around = Function.of(Block);
  if (const auto *If = dyn_cast_or_null<IfStmt>(Around);
      If && canMoveIntoBody(In, If))
    Found = {If, Found.Unless, If->getCond()};
  return Found;
}

/// Under a false guard, a pointer may dangle. So a guarded kernel may use only
/// numbers, and the arrays that some kernel before it surely gets.
static bool needsNoOtherMemory(const Nest &In, const Member *Previous) {
  auto IsKnown = [&](const Decl *Array) {
    for (const Member *Each = Previous; Each; Each = Each->Previous)
      if (!isa<IfStmt>(Each->Whole) &&
          anyStmt(Each->Syntax->Body, [&](const Stmt *S) {
            const Subscript Element = subscriptOf(S);
            return Element &&
                   declaresSameEntity(namedVariable(Element.Base), Array);
          }))
        return true;
    return false;
  };
  return Previous &&
         llvm::all_of(In.accessesIn(0, In.Facts.Accesses.size()),
                      [&](const Access *Each) {
                        const auto *Root = dyn_cast_or_null<VarDecl>(
                            In.recordOf(*Each).To.Where->Owner->Decl);
                        if (!Root || Root->getType()->isArithmeticType())
                          return Root != nullptr;
                        const QualType Element = elementTypeOf(
                            Root->getType().getNonReferenceType());
                        return !Element.isNull() && !holdsAddress(Element) &&
                               IsKnown(Root);
                      });
}

/// True if a kernel with long loops would keep its schedule as the first of a
/// run: it has none, or one that only hands the loops to a team.
static bool canLead(const Nest &In, const KernelPlan &Plan) {
  Schedule OnTeams;
  OnTeams.InfersTeams = true;
  auto IsPlainTeam = [&](const Variant &Form) {
    return Form.Launch == OnTeams && Form.Definitions.empty() &&
           Form.Attributes.empty() && Form.Operands.empty();
  };
  return In.Root.Axes.size() == 1 && !In.Root.Axes[0].Subtracts &&
         !In.Model.Root->HasContinue && Plan.Preparation.empty() &&
         Plan.Hiding.empty() && Plan.Variants.size() <= 1 &&
         llvm::all_of(Plan.Variants, IsPlainTeam);
}

/// Each member of a team would repeat this kernel's work.
static bool isSmallReduction(const Nest &In) {
  constexpr size_t MostAccesses = 8;
  const Accesses Made = In.accessesIn(0, In.Facts.Accesses.size());
  return !In.Root.Reducers.empty() && Made.size() <= MostAccesses &&
         llvm::none_of(Made, std::mem_fn(&Access::writes));
}

/// Why the kernel is fused with no other; empty if it may be.
static Obstacle obstacleIn(const Nest &In, const KernelPlan &Plan) {
  const Loop &Root = *In.Model.Root;
  if (!In.Model.IsDeviceLegal || In.Model.IsHost ||
      (In.Loops.empty() ? !Root.Traits.Cost : !canLead(In, Plan)) ||
      !Root.FunctionNames.empty() || Root.IsDynamic ||
      In.Root.Reproducible.isValid())
    return "is reproducible, dynamic or for the host, or holds a long loop";
  if (llvm::any_of(In.Facts.Events, [](const Event &Each) {
        return Each.isObservable() || Each.What == Event::Kind::Ending ||
               Each.What == Event::Kind::Scratch;
      }))
    return "has an atomic, an error path or another effect";
  // Which address the host finds there depends on all that the launch is given.
  if (In.U.Model.For.hasTwoMemories() &&
      llvm::any_of(In.Facts.Accesses, [](const AccessRecord &Each) {
        return Each.writes() && Each.To.Where->isOutside() &&
               holdsAddress(Each.To.Where->Type);
      }))
    return "stores pointers";
  if (!isFixed(In, In.Root.Axes[0].header()[0]))
    return "starts from a value that a kernel might change";
  for (auto [Syntax, Model] : llvm::zip(In.Root.Reducers, Root.Reducers))
    if (Model.Form != ReducerForm::Value || Model.Op == ReducerOp::Custom ||
        !privateNumber(In.U, Syntax.Objects[0], In.Root.Statement))
      return "has a reducer that is not of a plain local number";
  return "";
}

static std::optional<FusionPart>
describe(const Nest &In, const KernelPlan &Plan, const Enclosure &Around) {
  const Stmt *Whole = Around.Whole;
  SourceText Source(In.U.AST);
  FusionPart Part;
  auto Escaped = [](std::string Text) {
    for (size_t At = 0; (At = Text.find_first_of("{}", At)) != Text.npos;
         At += 2)
      Text.insert(At, 1, Text[At]);
    return Text;
  };
  for (const AxisSyntax &Axis : In.Root.Axes) {
    std::vector<std::string> Values;
    for (const Expr *Each : Axis.header())
      if (const auto Text = In.hostText(Each, /*MustBeHarmless=*/false);
          Text && !anyStmt(Each, [](const Stmt *S) {
            return static_cast<bool>(subscriptOf(S));
          }))
        Values.push_back(*Text);
    if (!Axis.For || Values.size() != Axis.header().size())
      return std::nullopt;
    const std::string Type = In.typeOf(Axis.Counter);
    const char Sign = Axis.Subtracts ? '-' : '+';
    Part.Counters.push_back(
        {Type, Axis.Counter->getNameAsString(),
         fmt::format("for ({} {{0}} = {}; {{0}} {} ({{1}}); {})", Escaped(Type),
                     Escaped(Values[0]), spellingOf(Axis.Test),
                     Axis.Step
                         ? fmt::format("{{0}} {}= {}", Sign, Escaped(Values[2]))
                         : fmt::format("{0}{0}{{0}}", Sign)),
         Values[1]});
  }
  if (In.Root.Axes.size() > 1)
    Part.Modifiers = fmt::format(", weft::collapse({})", In.Root.Axes.size());
  if (In.Root.Queue && !namedVariable(In.Root.Queue))
    return std::nullopt;
  if (In.Root.Queue)
    Part.Modifiers += fmt::format(", weft::on({})", Source.text(In.Root.Queue));
  for (const ReducerSyntax &Each : In.Root.Reducers)
    Part.Reducers += fmt::format(", weft::{}({})", Each.name(),
                                 Source.text(Each.Objects[0]));
  Part.Name = In.Model.Name;

  auto MarkerOf = [&](const Stmt *S) {
    return Source.fileMarker(S->getBeginLoc()) +
           Source.indentationOf(S->getBeginLoc());
  };
  auto Copy = [&](const Stmt *S, StringRef Before) {
    return fmt::format("{}{}{}", MarkerOf(S), Before.str(),
                       withLineFeeds(Source.verbatim(Source.statement(S))));
  };
  const bool Continues = In.Model.Root->HasContinue;
  Part.Body = Copy(In.Root.Body, Continues ? "do " : "") +
              (Continues ? " while (false);" : "");
  Part.Statement = Copy(Whole, "");
  Part.Where = Source.statement(Whole);
  Part.StartMarker = MarkerOf(Whole);
  Part.EndMarker = Source.fileMarker(Source.endOf(Whole));
  if (Around.Unless)
    Part.Unless = Source.text(Around.Unless);
  if (Around.Guard)
    Part.Body = fmt::format("{}if ({}) {{{} }}",
                            Source.fileMarker(Whole->getBeginLoc()),
                            Source.text(Around.Guard), Part.Body);
  if (const AnnotateAttr *Call = findAttribute(In.Root.Statement, "weft_call"))
    Part.Call = constantValue(*Call->args_begin(), In.U.AST);
  const FileRange Body = Source.statement(In.Root.Body);
  Part.HasLoop = !In.Loops.empty();
  if (!In.canCopy(Whole, Part.Statement) || Source.takeFailure() ||
      (Part.HasLoop && Around.Guard))
    return std::nullopt;
  if (!Plan.Variants.empty()) {
    TextEdits InBody = Plan.Variants[0].Edits;
    std::erase_if(InBody, [&](const TextEdit &Each) {
      return Each.Where.Begin < Body.Begin;
    });
    Part.TeamBody =
        MarkerOf(In.Root.Body) + editedCopy(Body, InBody, Source.Files);
  }
  return Part;
}

static bool isInlinedCopy(const Expr *E) {
  return identifierOf(namedVariable(E)).starts_with("weft_call");
}

/// True if the bounds may be compared at the launch, and are likely to be
/// equal.
static bool mayBeEqual(const Nest &In, const Member &Earlier,
                       const Member &Later, const Expr *First,
                       const Expr *Second) {
  auto IsSharedArray = [&](const Stmt *S) {
    const Subscript Element = subscriptOf(S);
    const ValueDecl *Array = Element ? namedVariable(Element.Base) : nullptr;
    return Array && mentions(Earlier.Kernel, Array);
  };
  // Under a false guard, a bound may have no value.
  return !isa<IfStmt>(Later.Whole) &&
         In.U.AST.hasSameType(First->getType(), Second->getType()) &&
         isFixed(In, First, Earlier.KeepsHandles && Later.KeepsHandles) &&
         isFixed(In, Second, Earlier.KeepsHandles && Later.KeepsHandles) &&
         !(constantValue(First, In.U.AST) && constantValue(Second, In.U.AST)) &&
         (Earlier.Part.Call || Later.Part.Call
              ? anyStmt(First, isSizeOfArray) ||
                    anyStmt(Second, isSizeOfArray) || isInlinedCopy(First) ||
                    isInlinedCopy(Second)
              : isSizeOfArray(strip(First)) && isSizeOfArray(strip(Second)) &&
                    anyStmt(In.Root.Body, IsSharedArray));
}

static bool haveOneRange(const Nest &In, const Member &Earlier,
                         const Member &Later) {
  auto IsSame = [&](const Expr *A, const Expr *B) {
    return A == B || (A && B && isSameExpression(A, B, In.U.AST));
  };
  const Directive &First = *Earlier.Syntax;
  return Earlier.Part.Modifiers == Later.Part.Modifiers &&
         IsSame(First.Queue, In.Root.Queue) &&
         llvm::equal(Earlier.Part.Counters, Later.Part.Counters,
                     [](const auto &A, const auto &B) {
                       return A.Header == B.Header;
                     }) &&
         llvm::equal(
             First.Axes, In.Root.Axes,
             [&](const AxisSyntax &A, const AxisSyntax &B) {
               return IsSame(A.header()[0], B.header()[0]) &&
                      IsSame(A.Step, B.Step) &&
                      (IsSame(A.Bound, B.Bound) ||
                       mayBeEqual(In, Earlier, Later, A.Bound, B.Bound));
             });
}

/// Line markers and OpenMP's pragmas change the meaning of no later text.
static bool hasLastingDirective(StringRef Text) {
  const std::string Lines = withLineFeeds(Text);
  return llvm::any_of(llvm::split(Lines, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    return Line.starts_with("#") && !Line.starts_with("#line ") &&
           !Line.starts_with("#pragma omp ");
  });
}

static Obstacle obstacleBetween(const Nest &In, const Member &Earlier,
                                const Member &Later,
                                ArrayRef<const Stmt *> Between) {
  if (Later.Part.HasLoop)
    return "it holds a long loop";
  if (Earlier.Part.HasLoop && !isSmallReduction(In))
    return "only a small reduction can follow a long loop";
  if (!haveOneRange(In, Earlier, Later))
    return "their ranges or queues are not written alike";
  for (auto [One, Other] :
       {std::pair(&Earlier, &Later), std::pair(&Later, &Earlier)})
    for (const ReducerSyntax &Each : One->Syntax->Reducers)
      if (const ValueDecl *Total = namedVariable(Each.Objects[0]);
          usesName(Other->Whole, Total->getDeclName()))
        return fmt::format("one uses '{}', which the other reduces",
                           Total->getNameAsString());
  FileRange Text = In.Source.statement(Earlier.Whole);
  Text.End = Later.Part.Where.End;
  if (Text.File != Later.Part.Where.File || In.Source.takeFailure() ||
      hasLastingDirective(In.Source.verbatim(Text)) ||
      !llvm::all_of(Between,
                    [&](const Stmt *S) { return commutes(In, S, Earlier); }))
    return "of the code between them";
  return "";
}

std::optional<FusionPart> RunFinder::add(const Nest &In, const KernelPlan &Plan,
                                         Obstacle &Why) {
  const Parents *Function = In.U.Variables.of(In.Root.Axes[0].Counter).Tree;
  if (!Function)
    return std::nullopt;
  const Enclosure Around = enclosureOf(In, *Function);
  const Stmt *Whole = Around.Whole;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Function->of(Whole));
  if (!Block)
    return std::nullopt;
  const auto *const Own = llvm::find(Block->body(), Whole);
  const Member *Previous = nullptr;
  constexpr int FarthestNeighbour = 32;
  for (const auto *Each = Own; !Previous && Each != Block->body_begin() &&
                               Own - Each < FarthestNeighbour;)
    if (const auto Found = Members.find(*--Each); Found != Members.end())
      Previous = &Found->second;

  const Obstacle Alone = obstacleIn(In, Plan);
  const std::optional<FusionPart> Part =
      Alone.empty() ? describe(In, Plan, Around) : std::nullopt;
  if (!Part) {
    if (Previous)
      Why = Alone.empty() ? "its text cannot be moved" : "it " + Alone;
    return std::nullopt;
  }
  Member &Added = Members[Whole] = {&In.Root, In.Root.Statement, Whole, *Part,
                                    keepsHandles(In)};
  size_t Length = 1;
  for (const Member *Each = Previous; Each && Why.empty();
       Each = Each->Previous) {
    std::vector<const Stmt *> Between(
        llvm::find(Block->body(), Each->Whole) + 1, Own);
    std::erase_if(Between, [&](const Stmt *S) { return Members.contains(S); });
    Why = ++Length > LongestRun ? "the run is long enough"
                                : obstacleBetween(In, *Each, Added, Between);
  }
  if (Around.Guard && (!Why.empty() || !needsNoOtherMemory(In, Previous))) {
    if (Previous && Why.empty())
      Why = "it may not run, and uses other memory";
    Members.erase(Whole);
    return std::nullopt;
  }
  Added.Previous = Why.empty() ? Previous : nullptr;
  Added.Part.Follows = Added.Previous;
  return Added.Part;
}

} // namespace weft::schedule
