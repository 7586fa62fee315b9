#include "tex.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "wellspring/core/detail/text_output.hpp"

namespace wellspring::run {
namespace {

std::string_view symbol(std::string_view command) {
  static std::map<std::string_view, std::string_view> const symbols{
      {"alpha", "α"},     {"beta", "β"},    {"gamma", "γ"},
      {"delta", "δ"},     {"epsilon", "ε"}, {"varepsilon", "ε"},
      {"zeta", "ζ"},      {"eta", "η"},     {"theta", "θ"},
      {"kappa", "κ"},     {"lambda", "λ"},  {"mu", "μ"},
      {"nu", "ν"},        {"xi", "ξ"},      {"pi", "π"},
      {"rho", "ρ"},       {"sigma", "σ"},   {"tau", "τ"},
      {"phi", "φ"},       {"varphi", "φ"},  {"chi", "χ"},
      {"psi", "ψ"},       {"omega", "ω"},   {"Gamma", "Γ"},
      {"Delta", "Δ"},     {"Theta", "Θ"},   {"Lambda", "Λ"},
      {"Xi", "Ξ"},        {"Pi", "Π"},      {"Sigma", "Σ"},
      {"Upsilon", "Υ"},   {"Phi", "Φ"},     {"Psi", "Ψ"},
      {"Omega", "Ω"},     {"ell", "ℓ"},     {"sum", "Σ"},
      {"sqrt", "√"},      {"partial", "∂"}, {"infty", "∞"},
      {"pm", "±"},        {"mp", "∓"},      {"times", " × "},
      {"cdot", "·"},      {"ge", " ≥ "},    {"geq", " ≥ "},
      {"le", " ≤ "},      {"leq", " ≤ "},   {"gt", " > "},
      {"lt", " < "},      {"neq", " ≠ "},   {"approx", " ≈ "},
      {"sim", "∼"},       {"to", " → "},    {"rightarrow", " → "},
      {"langle", "⟨"},    {"rangle", "⟩"},  {"perp", "⊥"},
      {"parallel", "∥"},  {"prime", "′"},   {"ast", "*"},
      {"star", "*"},      {"circ", "°"},    {"vert", "|"},
      {"mid", "|"},       {"pT", "pT"},     {"quad", "  "},
      {",", " "},         {";", " "},       {":", " "},
      {"!", ""},          {"left", ""},     {"right", ""},
      {"big", ""},        {"Big", ""},      {"rm", ""},
      {"it", ""},         {"bf", ""},       {"cal", ""},
      {"mathcal", ""},    {"mathbf", ""},   {"mathit", ""},
      {"vec", ""},        {"small", ""},    {"displaystyle", ""},
      {"ensuremath", ""}, {"textbf", ""},   {"large", ""},
      {"normalsize", ""}, {"in", " ∈ "},    {"equiv", " ≡ "}};
  auto const found = symbols.find(command);
  return found != symbols.end() ? found->second : command;
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Typesetter {
 public:
  explicit Typesetter(std::string_view text) : rest_{text} {}

  Typeset run() && {
    while (!rest_.empty()) {
      if (rest_.front() == '$') {
        rest_.remove_prefix(1);
        while (!rest_.empty() && rest_.front() != '$') atom({.is_italic = true}, 0);
        take(1);
      } else {
        show(rest_.front() == '\\' ? symbol(take_command()) : take_character(), {});
      }
    }
    flush();
    return std::move(done_);
  }

 private:
  struct Style {
    bool is_italic = false, keeps_spaces = false;
    /// In the label's em, downwards; and the size of the letters, in per cent of the label's.
    double shift = 0;
    int size = 100;

    bool operator==(Style const&) const = default;
  };

  std::string_view take(std::size_t count) {
    std::string_view const taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_character() {
    std::size_t size = 1;
    while (size < rest_.size() && (rest_[size] & 0xC0) == 0x80) ++size;
    return take(size);
  }
  std::string_view take_command() {
    take(1);
    std::size_t const letters = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    return letters > 0 ? take(letters) : take_character();
  }

  /// A character, a command with its arguments, or a group in braces.
  void atom(Style style, int depth) {
    constexpr int deepest = 20;
    if (rest_.empty() || rest_.front() == '$') return;
    char const next = rest_.front();
    if (depth > deepest) return show(take_character(), style);
    if (next == '\\') return command(take_command(), style, depth + 1);
    std::string_view const character = take_character();
    if (next == '{') {
      while (!rest_.empty() && rest_.front() != '}' && rest_.front() != '$') atom(style, depth + 1);
      if (rest_.starts_with('}')) take(1);
    } else if (next == '_' || next == '^') {
      style.shift += (next == '_' ? 0.25 : -0.4) * style.size / 100;
      style.size = std::max(style.size * 3 / 4, 55);
      atom(style, depth + 1);
    } else if (next != ' ' || style.keeps_spaces) {
      bool const is_spaced = style.size == 100 && !style.keeps_spaces;
      style.is_italic &= is_letter(next);
      std::string const sign{next == '-' ? "−" : next == '~' ? " " : character};
      bool const is_operator = std::string_view{"=<>+-"}.find(next) != std::string_view::npos;
      show(is_spaced && is_operator   ? " " + sign + " "
           : is_spaced && next == ',' ? ", "
                                      : sign,
           style);
    }
  }

  void command(std::string_view name, Style style, int depth) {
    while (!name.empty() && is_letter(name.front()) && rest_.starts_with(' ')) take(1);
    Style upright = style;
    upright.is_italic = false;
    if (name == "mathrm" || name == "text" || name == "textrm" || name == "mbox") {
      upright.keeps_spaces = name != "mathrm";
      atom(upright, depth);
    } else if (name == "frac" || name == "dfrac") {
      atom(style, depth);
      show("/", upright);
      atom(style, depth);
    } else if (name == "bar" || name == "overline" || name == "hat" || name == "tilde") {
      atom(style, depth);
      run_ += name == "hat" ? "\u0302" : name == "tilde" ? "\u0303" : "\u0305";
    } else {
      show(symbol(name), upright);
    }
  }

  void show(std::string_view text, Style style) {
    style.keeps_spaces = false;
    if (style != style_) flush();
    style_ = style;
    run_ += text;
    auto const characters = std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
    done_.width += static_cast<double>(characters) * style.size / 100;
  }

  /// Shifts are by dy, since not every program knows baseline-shift.
  void flush() {
    if (run_.empty()) return;
    std::string attributes = style_.is_italic ? R"( font-style="italic")" : "";
    if (style_.size != 100) attributes += fmt::format(R"( font-size="{}%")", style_.size);
    if (style_.shift != shift_) {
      attributes += fmt::format(R"( dy="{:.2f}em")", (style_.shift - shift_) * 100 / style_.size);
    }
    shift_ = style_.shift;
    std::string const text = markup_escaped(std::exchange(run_, ""));
    done_.svg += attributes.empty() ? text : fmt::format("<tspan{}>{}</tspan>", attributes, text);
  }

  std::string_view rest_;
  Typeset done_;
  /// The text that is not yet in `done_`, which has one style.
  std::string run_;
  Style style_;
  double shift_ = 0;
};

}  // namespace

Typeset typeset(std::string_view text) { return Typesetter{text}.run(); }

std::string verbatim(std::string_view text) {
  std::string escaped;
  for (char const c : text) {
    if (c == '$' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace wellspring::run
