//===- Context.cpp - What the emitters share ------------------------------===//

#include "Emit/Context.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace weft {

std::string Context::structName(llvm::StringRef Kind, size_t Number,
                                Span Where) const {
  std::string Name = fmt::format("weft_{}{}", Kind.str(), Number);
  if (Where.File == 1)
    return Name;
  const std::uint64_t Hash = llvm::xxh3_64bits(P.file(1).Text) ^
                             llvm::xxh3_64bits(P.file(1).Marks[0].Name);
  return fmt::format("{}_{:08x}", Name, static_cast<std::uint32_t>(Hash));
}

std::string derivedName(llvm::StringRef Kind, llvm::StringRef Name) {
  const char *Prefix = Name.consume_front("weft_member_") ? "weft_m" : "weft_";
  return fmt::format("{}{}_{}", Prefix, Kind.str(), Name.str());
}

std::string groupOf(Level Runs) {
  return Runs == Level::Team ? "weft_rt::TeamGroup" : "weft_rt::ThreadGroup";
}

std::string spell(Level Runs) {
  return "weft_rt::Level::" + nameOf(Runs).str();
}

std::string spell(const Key &Identity) {
  std::string Text = fmt::format("weft_rt::Key<weft_tag<{}>", Identity.Tag);
  for (const Key::Argument &Each : Identity.Arguments)
    Text += fmt::format(
        fmt::runtime(Each.IsValue ? ", weft_rt::Value<{}>{}" : ", {}{}"),
        Each.Spelling, Each.IsPack ? "..." : "");
  return Text + ">";
}

const char *proxyOf(const Capture &Each) {
  return Each.How == Passing::Staged    ? "Element"
         : Each.How == Passing::Indexed ? "Indexed"
                                        : nullptr;
}

void writeEnvironmentAliases(
    Composer &Out, const Environment &Outside,
    llvm::function_ref<bool(const Capture &)> IsDeferred) {
  for (const LocalConstant &Each : Outside.Constants)
    Out.statement(
        fmt::runtime(Each.IsScalar
                         ? "constexpr auto weft_constant_{0} = {0};"
                         : "static constexpr auto weft_constant_{0} = "
                           "weft_rt::box({0});"),
        Each.Name);
  for (const std::string &Name : Outside.TypeQueries)
    Out.line("using weft_declared_{0} [[maybe_unused]] = decltype({0});", Name);
  auto Declare = [&](const Capture &Each, const std::string &Object) {
    if (proxyOf(Each))
      Out.line("using {} = weft_rt::{}<decltype({})>;", proxyAliasOf(Each.Name),
               proxyOf(Each), Object);
    else
      Out.line("using {} = decltype({});", typeAliasOf(Each.Name), Object);
  };
  for (const Capture &Each : Outside.Captures)
    // GCC 13 rejects what nvcc makes of `decltype((*this))` in a lambda.
    if (Each.Name == SelfName || Each.Source.starts_with("this->") ||
        Each.Source.find('.') != std::string::npos) {
      const std::string Outer = derivedName("outer", Each.Name);
      Out.statement("[[maybe_unused]] auto &{} = {};", Outer, Each.Source);
      Declare(Each, Outer);
    } else if (IsDeferred && IsDeferred(Each)) {
      Declare(Each, Each.Source + ".get()");
    } else if (!Each.IsPack) {
      Declare(Each, "(" + Each.Source + ")");
    }
}

void writeEnvironmentPrologue(Composer &Out, const Environment &Outside) {
  for (const LocalConstant &Each : Outside.Constants)
    if (Each.IsScalar) {
      Out.statement("[[maybe_unused]] constexpr auto {0} = weft_constant_{0};",
                    Each.Name);
    } else {
      Out.line("static constexpr auto weft_copy_{0} = weft_constant_{0};",
               Each.Name);
      Out.statement(
          "[[maybe_unused]] constexpr const auto &{0} = weft_copy_{0}.value;",
          Each.Name);
    }
  if (llvm::any_of(Outside.Captures,
                   [](const Capture &C) { return C.Name == SelfName; }))
    Out.statement("[[maybe_unused]] auto *const {} = __builtin_addressof({});",
                  ThisName, SelfName);
  for (const std::string &Member : Outside.MemberAliases)
    Out.statement("[[maybe_unused]] auto &{0} = {1}->{0};", Member, ThisName);
}

void openPackScopes(Composer &Out, const Environment &Outside,
                    std::vector<std::string> Aliases, llvm::StringRef Prefix) {
  if (llvm::none_of(Outside.Captures,
                    [](const Capture &C) { return C.IsPack; }))
    return;
  for (const std::string &Name : Outside.TypeQueries)
    Aliases.push_back("weft_declared_" + Name);
  // In a generic lambda, GCC cannot use an alias for the type of an `auto`
  // variable unless it comes from a class.
  Out.line("struct weft_aliases {{");
  for (const std::string &Alias : Aliases)
    Out.print(" using {0}_type = {0};", Alias);
  Out.text(" };");
  for (const Capture &Each : Outside.Captures)
    if (Each.IsPack)
      Out.statement("WEFT_OPEN_PACK({}, {})", Each.Name, Prefix.str());
  for (const std::string &Alias : Aliases)
    Out.line("using {0} [[maybe_unused]] = typename weft_aliases::{0}_type;",
             Alias);
}

void closePackScopes(Composer &Out, const Environment &Outside) {
  for (const Capture &Each : llvm::reverse(Outside.Captures))
    if (Each.IsPack)
      Out.statement("WEFT_CLOSE_PACK({})", Each.Name);
}

std::string referenceTypeOf(const Capture &C) {
  return C.IsPack ? fmt::format("WEFT_PACK_TYPE({})", C.Name)
                  : typeAliasOf(C.Name);
}

} // namespace weft
