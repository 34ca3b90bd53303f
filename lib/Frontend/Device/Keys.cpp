//===- Keys.cpp - Telling instantiations apart for nvcc -------------------===//

#include "Frontend/Device/Keys.h"
#include "Frontend/AST/Queries.h"

using namespace clang;

namespace weft {
namespace {

bool isNameable(QualType Type);

bool isNameable(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(
        Argument.pack_elements(),
        [](const TemplateArgument &A) { return isNameable(A); });
  if (Argument.getKind() == TemplateArgument::Integral)
    return isNameable(Argument.getIntegralType());
  return Argument.getKind() != TemplateArgument::Type ||
         isNameable(Argument.getAsType());
}

QualType withoutIndirection(QualType Type) {
  while (Type->isPointerOrReferenceType() || Type->isArrayType())
    Type = Type->isArrayType() ? elementTypeOf(Type) : Type->getPointeeType();
  return Type;
}

/// True if the declaration itself, its own arguments aside, has a public name.
bool hasPublicName(const TagDecl *Tag) {
  const auto *Outer = dyn_cast<CXXRecordDecl>(Tag->getDeclContext());
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  const AccessSpecifier Access =
      Instance ? Instance->getSpecializedTemplate()->getAccess()
               : Tag->getAccess();
  return Tag->hasNameForLinkage() && !Tag->getParentFunctionOrMethod() &&
         Access != AS_private && Access != AS_protected &&
         (!Outer ||
          isNameable(Tag->getASTContext().getCanonicalTagType(Outer)));
}

bool isNameable(QualType Type) {
  const TagDecl *Tag =
      withoutIndirection(Type.getCanonicalType())->getAsTagDecl();
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Tag);
  return !Tag ||
         (hasPublicName(Tag) &&
          (!Instance || llvm::all_of(Instance->getTemplateArgs().asArray(),
                                     [](const TemplateArgument &A) {
                                       return isNameable(A);
                                     })));
}

/// True if the runtime can take the class apart: at most one value parameter,
/// in first or second place.
bool hasKnownShape(const ClassTemplateSpecializationDecl *Instance) {
  unsigned Values = 0;
  for (auto [Index, Parameter] : llvm::enumerate(
           *Instance->getSpecializedTemplate()->getTemplateParameters()))
    if (!isa<TemplateTypeParmDecl>(Parameter) &&
        (!isa<NonTypeTemplateParmDecl>(Parameter) || Index > 1 ||
         Parameter->isParameterPack() || ++Values > 1))
      return false;
  return hasPublicName(Instance);
}

/// How code inside \p Pattern can name the template parameter.
Key::Argument spell(const NamedDecl *Parameter, const FunctionDecl *Pattern) {
  Key::Argument Result{identifierOf(Parameter).str(),
                       isa<NonTypeTemplateParmDecl>(Parameter),
                       Parameter->isParameterPack()};
  if (const auto *Template = dyn_cast<TemplateTemplateParmDecl>(Parameter))
    Result.Spelling =
        !Result.Spelling.empty() &&
                llvm::all_of(*Template->getTemplateParameters(),
                             llvm::IsaPred<TemplateTypeParmDecl>)
            ? fmt::format("weft_rt::keys::OfTypes<{}>", Result.Spelling)
            : "";
  if (!Parameter->isImplicit() || !Pattern)
    return Result;
  // An `auto` parameter: its type was invented under the name "x:auto".
  const StringRef Name = identifierOf(Parameter).split(':').first;
  Result.Spelling = Name.empty() || Name == "auto"
                        ? ""
                        : fmt::format("decltype({})", Name.str());
  return Result;
}

} // namespace

void KeyPlanner::request(Key &Model, const DeclContext *Context,
                         SourceLocation Loc) {
  Request &Wanted = Requests[&Model];
  Wanted.Loc = Loc;
  if (Model.Tag == 0)
    Model.Tag = Requests.size();
  Grew |= Wanted.Contexts.insert(Context);
}

std::vector<KeyPlanner::Parameter>
KeyPlanner::parametersOf(const DeclContext *Context) const {
  std::vector<Parameter> Found;
  // An out-of-line definition has its own names for its classes' parameters.
  SmallVector<const TemplateParameterList *> Renamed;
  for (; Context; Context = Context->getParent()) {
    const TemplateParameterList *Names = nullptr;
    const TemplateArgumentList *Values = nullptr;
    const FunctionDecl *Pattern = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Context)) {
      Pattern = patternOf(Function);
      for (unsigned I = 0; I < Pattern->getNumTemplateParameterLists(); ++I)
        if (Pattern->getTemplateParameterList(I)->size() != 0)
          Renamed.push_back(Pattern->getTemplateParameterList(I));
      if (const auto *Template = Pattern->getDescribedFunctionTemplate()) {
        Names = Template->getTemplateParameters();
        Values = Function->getTemplateSpecializationArgs();
      }
    } else if (const auto *Class =
                   dyn_cast<ClassTemplateSpecializationDecl>(Context);
               Class && Class->getTemplateInstantiationPattern()) {
      const CXXRecordDecl *Written = Class->getTemplateInstantiationPattern();
      Names = Renamed.empty() ? Written->getDescribedTemplateParams()
                              : Renamed.pop_back_val();
      Values = &Class->getTemplateInstantiationArgs();
    }
    if (Names && Values)
      for (auto [Name, Value] : llvm::zip(*Names, Values->asArray()))
        Found.push_back({spell(Name, Pattern), Value});
  }
  return Found;
}

void KeyPlanner::plan(Key &Model, const Request &Wanted) {
  std::vector<std::vector<Parameter>> All;
  for (const DeclContext *Context : Wanted.Contexts)
    All.push_back(parametersOf(Context));

  // Partition refinement: a template parameter joins the key if it separates
  // instantiations that the earlier ones do not.
  std::vector<size_t> Groups(All.size());
  Model.Arguments.clear();
  for (size_t Index = 0; Index < All[0].size(); ++Index) {
    if (All[0][Index].Spelling.Spelling.empty())
      continue;
    std::vector<size_t> Finer;
    for (size_t I = 0; I < All.size(); ++I) {
      size_t Same = 0;
      while (Groups[Same] != Groups[I] ||
             !All[Same][Index].Value.structurallyEquals(All[I][Index].Value))
        ++Same;
      Finer.push_back(Same);
    }
    if (std::exchange(Groups, Finer) == Finer)
      continue;
    Model.Arguments.push_back(All[0][Index].Spelling);
    for (const std::vector<Parameter> &Each : All)
      makeNameable(Each[Index].Value, Wanted.Loc);
  }
  for (auto [Index, Group] : llvm::enumerate(Groups))
    if (Group != Index)
      U.report(Diag::InstantiationsDiffer, Wanted.Loc,
               {"only an unnamed parameter, or a template of values,"});
}

void KeyPlanner::makeNameable(const TemplateArgument &Argument,
                              SourceLocation Loc) {
  if (Argument.getKind() == TemplateArgument::Type)
    makeNameable(Argument.getAsType(), Loc);
  else if (Argument.getKind() == TemplateArgument::Pack)
    for (const TemplateArgument &Each : Argument.pack_elements())
      makeNameable(Each, Loc);
}

void KeyPlanner::makeNameable(QualType Type, SourceLocation Loc) {
  const CXXRecordDecl *Class =
      withoutIndirection(Type.getCanonicalType())->getAsCXXRecordDecl();
  if (!Class || isNameable(Type))
    return;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (Instance && hasKnownShape(Instance)) {
    for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
      makeNameable(Each, Loc);
  } else if (originOf(Class) != Origin::User || !Class->hasDefinition()) {
    U.report(Diag::UnnameableType, Loc, {U.nameOf(Type)});
  } else if (Class->isLambda()) {
    if (Closure *Model = Types.closureOf(Class))
      request(Model->Identity, Class, Loc);
  } else if (ClassAddition *Addition = Types.additionTo(Class)) {
    request(Addition->Identity ? *Addition->Identity
                               : Addition->Identity.emplace(),
            Class, Loc);
  }
}

void KeyPlanner::finish() {
  while (std::exchange(Grew, false))
    for (size_t I = 0; I < Requests.size(); ++I) {
      // A copy, as planning adds requests.
      const auto [Model, Wanted] = *(Requests.begin() + static_cast<long>(I));
      plan(*Model, Wanted);
    }
}

} // namespace weft
