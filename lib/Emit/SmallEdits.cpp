//===- SmallEdits.cpp - Rewrites and atomic statements --------------------===//

#include "Emit/SmallEdits.h"

namespace weft {

/// Drops the text but for its line breaks, so that no `#line` is needed.
static void erase(Context &C, Span Where) {
  const llvm::StringRef Text = C.P.text(Where);
  const size_t LastBreak = Text.rfind('\n');
  std::string Kept(Text.count('\n'), '\n');
  if (LastBreak != llvm::StringRef::npos)
    Kept += Text.substr(LastBreak + 1).take_while([](char Ch) {
      return Ch == ' ' || Ch == '\t';
    });
  C.Out.replace(Where, Kept);
}

static void addRewrite(Context &C, const Rewrite &R) {
  Composer &Out = C.Out;
  auto Wrap = [&](std::string Before, std::string After) {
    Out.wrap(R.Where, Layer::Wrap, std::move(Before), std::move(After));
  };
  switch (R.Kind) {
  case RewriteKind::Erase:
    return erase(C, R.Where);
  case RewriteKind::Rename:
    return Out.replace(R.Where, R.Text);
  case RewriteKind::DeviceMarker:
    return Out.replace(R.Where, "WEFT_HOST_DEVICE ");
  case RewriteKind::HostOnlyInstantiations:
    return Out.edit(R.Where, Layer::Wrap,
                    [&Out] { Out.text("WEFT_ALSO_HOST_ONLY "); });
  case RewriteKind::Constant:
    return R.Text.empty()
               ? Wrap("weft_rt::constant<", ">()")
               : Out.replace(R.Where, "weft_rt::constant<" + R.Text + ">()");
  case RewriteKind::LocalConstant:
    return Out.wrap(R.Where, Layer::Wrap, "weft_rt::constant<",
                    ", " + R.Text + ">()");
  case RewriteKind::Referent:
    return R.Text.empty()
               ? Wrap("WEFT_REFERENT(", ")")
               : Out.replace(R.Where, "WEFT_REFERENT(" + R.Text + ")");
  case RewriteKind::MakeConstexpr:
    return Wrap("constexpr ", "");
  case RewriteKind::AlsoOnDevice:
    return Out.replace(R.Where, "WEFT_ALSO_ON_DEVICE ");
  case RewriteKind::Shadowed:
    return Wrap("WEFT_SHADOWED(" + R.Text + ", ", ")");
  case RewriteKind::DeviceGlobal:
    return Wrap(fmt::format("WEFT_GLOBAL({}, ", R.Text), ")");
  case RewriteKind::Borrow:
    return Out.wrap(R.Where, Layer::Load, "weft_rt::device_std::borrow(", ")");
  case RewriteKind::Adapt:
    return Out.wrap(R.Where, Layer::Closure,
                    "weft_rt::device_std::" + R.Text + "(", ")");
  case RewriteKind::HostAssembly:
    return Wrap("WEFT_HOST_ASSEMBLY(", ")");
  case RewriteKind::Supply:
    return Wrap("", R.Text);
  case RewriteKind::BeginErrorPath:
    return Out.replace(R.Where, "weft_rt::device_std::" + R.Text + "(); ");
  case RewriteKind::Throw:
    return Out.edit(R.Where, Layer::Wrap, [&Out, Type = R.Where]() mutable {
      Type.Begin += llvm::StringRef("throw").size();
      Out.print("(void)weft_rt::device_std::Throw<{}>", Out.inlined(Type));
    });
  case RewriteKind::MpiAbort:
    return Out.replace(R.Where, "WEFT_MPI_ABORT");
  case RewriteKind::Accessor:
    return Out.replace(
        R.Where,
        fmt::format(
            "public: static const auto &weft_constant_{0}() {{ return {0}; }} ",
            R.Text));
  case RewriteKind::DeviceStd:
    return Out.replace(R.Where, "weft_rt::device_std::" + R.Text);
  case RewriteKind::VectorMath:
    return Out.replace(R.Where, "weft_rt::vector_math::" + R.Text);
  case RewriteKind::StandardExtreme:
    return Out.replace(R.Where, "weft_rt::unqualified::" + R.Text);
  case RewriteKind::CFunction:
    return Out.replace(R.Where, "weft_c_" + R.Text);
  case RewriteKind::KeepSymbol:
    return Out.replace(R.Where, fmt::format(" __asm__(\"{}\")", R.Text));
  case RewriteKind::TagSymbol:
    return Out.replace(R.Where, fmt::format("__attribute__((abi_tag(\"{}\"))) ",
                                            C.structName("file", 0, {})));
  case RewriteKind::MakeStatic:
    return Out.replace(R.Where, "__attribute__((unused)) static ");
  case RewriteKind::ForceInline:
    return Out.replace(R.Where, R.Text + " __attribute__((always_inline)) ");
  case RewriteKind::This:
    return Out.replace(R.Where, ThisName);
  case RewriteKind::ImplicitThis:
    return Wrap(std::string(ThisName) + "->" + R.Text, "");
  case RewriteKind::TemplateKeyword:
    return Wrap("template ", "");
  case RewriteKind::DeclaredType:
    return R.Text.empty() ? Wrap("std::remove_reference_t<", ">")
                          : Out.replace(R.Where, "weft_declared_" + R.Text);
  case RewriteKind::Blank:
    return Out.replace(R.Where, "weft_rt::blank<" + R.Text + ">()");
  case RewriteKind::StaticScope:
    return Out.replace(R.Where, "std::remove_cvref_t<" + R.Text + ">::");
  case RewriteKind::ExactArgument:
    return Wrap("", ".partial()");
  case RewriteKind::ExactTerm:
    return Wrap("weft_rt::rounded(", ")");
  case RewriteKind::NeverInstantiated:
    return Out.replace(R.Where, "if (weft_rt::untranslated_kernel(); true) ");
  case RewriteKind::SkippedAnnotation:
    // On the same line, as a `#line` would be skipped too.
    return Out.replace(
        R.Where,
        "#error \"weftc skipped this branch; run it with the same flags\" ");
  }
}

/// The right side of `x = f(x, e)`, as a function of `x` and `e`.
static std::string functionOf(Composer &Out, const AtomicAccess &Atomic) {
  std::pair<Span, const char *> Holes[] = {{Atomic.Reread, "weft_old"},
                                           {Atomic.Operand, "weft_operand"}};
  if (Atomic.Operand < Atomic.Reread)
    std::swap(Holes[0], Holes[1]);
  std::string Text;
  Span Rest = Atomic.Value;
  for (auto [Hole, Name] : Holes) {
    if (Rest.Begin < Hole.Begin)
      Text += Out.inlined({Rest.File, Rest.Begin, Hole.Begin});
    Text += fmt::format("({})", Name);
    Rest.Begin = Hole.End;
  }
  if (!Rest.empty())
    Text += Out.inlined(Rest);
  return fmt::format("[](auto &weft_old, auto &weft_operand) {{ return {}; }}",
                     Text);
}

static void writeAtomic(Composer &Out, const AtomicAccess &Atomic) {
  Out.print("weft_rt::atomically{}({}{})",
            Atomic.IsResultUsed ? "" : "<weft_rt::Result::unused>",
            Out.inlined(Atomic.Object),
            Atomic.Scope ? ", " + Out.inlined(Atomic.Scope) : "");
  switch (Atomic.How) {
  case AtomicAccess::Form::Operator:
    return;
  case AtomicAccess::Form::Load:
    return Out.text(".load()");
  case AtomicAccess::Form::Call:
    return Out.print(".{}({})", Atomic.Method, Out.inlined(Atomic.Operand));
  case AtomicAccess::Form::Compound:
    return Out.print(" {}= ({})", Atomic.Method, Out.inlined(Atomic.Operand));
  case AtomicAccess::Form::Function:
    return Out.print(".update({}, {})", functionOf(Out, Atomic),
                     Out.inlined(Atomic.Operand));
  }
}

static void addAtomic(Context &C, const AtomicAccess &Atomic) {
  C.Out.edit(Atomic.Expression ? Atomic.Expression : Atomic.Object,
             Layer::Atomic,
             [&Out = C.Out, &Atomic] { writeAtomic(Out, Atomic); });
}

void addSmallEdits(Context &C) {
  for (const Rewrite &R : C.P.Rewrites)
    addRewrite(C, R);
  for (const auto &[Where, Edit] : C.P.Deferred.Edits)
    if (Edit.Instead.empty())
      C.Out.wrap(Where, Layer::Guard, Edit.Before, Edit.After);
    else
      C.Out.replace(Where, Edit.Before + Edit.Instead + Edit.After);
  for (const auto &[Where, Atomic] : C.P.Atomics)
    addAtomic(C, Atomic);
}

} // namespace weft
