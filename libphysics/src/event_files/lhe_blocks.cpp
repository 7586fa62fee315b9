#include "lhe_blocks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/event_reader.hpp"

namespace wellspring::physics {
namespace {

using Kind = LheToken::Kind;

constexpr std::size_t max_table_bytes = 1 << 24;

/// POWHEG's weights from before <rwgt>: the value follows, and then these four settings.
constexpr std::string_view powheg_weight = "#new weight,renfact,facfact,pdf1,pdf2";

std::string powheg_weight_name(std::string_view settings) {
  double const renormalisation = parse_real(take_word(settings)).value_or(0);
  double const factorisation = parse_real(take_word(settings)).value_or(0);
  return fmt::format("MUR{}_MUF{}_PDF{}", renormalisation, factorisation, take_word(settings));
}

bool has_only_usual_scales(std::string_view attributes) {
  while (auto const found = take_attribute(attributes)) {
    if (found->first != "muf" && found->first != "mur" && found->first != "mups") return false;
  }
  return true;
}

}  // namespace

bool LheBlocks::next(LheBlock& block, Extras extras) {
  block.attributes = block.our_attributes = block.scales = {};
  block.table.clear();
  block.weights.clear();
  block.has_dropped_list = false;
  block.other_elements.clear();
  block.fault = nullptr;
  names_.clear();
  if (!find_event(block)) {
    check_rest();
    return false;
  }
  if (!read_contents(block, extras)) return false;
  ends_with_event_ = tokens_.bytes_left() == 0;
  block.other_markup = copy_.finish();
  prefer_named_weights(block);
  ++events_;
  return true;
}

std::optional<std::uint64_t> LheBlocks::outcome() const {
  if (!ends_with_event_ && !tokens_.piece().is_last) return std::nullopt;
  return tokens_.line() - tokens_.piece().line;
}

bool LheBlocks::find_event(LheBlock& block) {
  std::uint64_t stray_line = 0;
  while (true) {
    LheToken const token = tokens_.next();
    if (token.opens("event")) {
      block.line = tokens_.line();
      block.attributes = token.text;
      return true;
    }
    if (token.opens("eventgroup")) {
      tokens_.refuse(fmt::format(
          "line {} starts an <eventgroup>: events with counter-events are of fixed order, and "
          "cannot be showered one by one",
          tokens_.line()));
    }
    if (token.opens("init")) {
      tokens_.refuse(fmt::format("line {} starts a second <init>", tokens_.line()));
    }
    if (token.kind == Kind::comment && attribute(token.text, "overweight_events")) {
      ending_.overweights_comment = token.text;
    }
    if (token.opens("wellspring_entry")) read_entry(token, tokens_, ending_.keys);
    if (token.kind == Kind::text && stray_line == 0) stray_line = tokens_.line();
    ending_.has_closing_tag = token.closes("LesHouchesEvents");
    if (ending_.has_closing_tag || (token.kind == Kind::end && stray_line == 0)) return false;
    if (token.closes("event") && stray_line == 0) continue;
    if (token.closes("event") || token.kind == Kind::end) {
      block.line = stray_line;
      block.fault = "it has no <event> tag";
      tokens_.put_back();
      return true;
    }
  }
}

bool LheBlocks::read_contents(LheBlock& block, Extras extras) {
  bool in_table = true;
  std::size_t table_bytes = 0;
  for (LheToken token = tokens_.next(); !token.closes("event"); token = tokens_.next()) {
    if (token.kind == Kind::end && !tokens_.piece().is_last) return false;
    if (token.kind == Kind::end || token.closes("LesHouchesEvents")) {
      tokens_.refuse(fmt::format("it is cut off inside event {}, which starts at line {}", events_,
                                 block.line));
    }
    if (token.opens("event")) {
      block.fault = "it has no </event> tag";
      tokens_.put_back();
      return true;
    }
    if (token.kind == Kind::text && in_table) {
      if (table_bytes > max_table_bytes) refuse_length(block);
      table_bytes += token.text.size() + 1;
      block.table.push_back(token.text);
      continue;
    }
    if (token.kind == Kind::opening_tag) in_table = false;
    if (token.opens("scales")) block.scales = token.text;
    if (token.kind == Kind::comment && token.text.starts_with(our_comment)) {
      block.our_attributes = token.text.substr(our_comment.size());
    } else if (extras == Extras::all) {
      read_extra(token, block);
    } else if (extras == Extras::weights) {
      read_weights_alone(token, block);
    }
  }
  return true;
}

void LheBlocks::read_weights_alone(LheToken const& token, LheBlock& block) {
  if (token.kind == Kind::opening_tag) {
    read_weights(token, block);
  } else {
    read_powheg_weight(token, block);
  }
}

bool LheBlocks::read_powheg_weight(LheToken const& token, LheBlock& block) {
  if (token.kind != Kind::comment || !token.text.starts_with(powheg_weight)) return false;
  std::string_view rest = token.text.substr(powheg_weight.size());
  std::string_view const value = take_word(rest);
  add_weight(block, names_.emplace_back(powheg_weight_name(rest)), value);
  return true;
}

void LheBlocks::read_extra(LheToken const& token, LheBlock& block) {
  if (read_powheg_weight(token, block)) return;
  if (!copy_.is_inside_element()) {
    if (token.kind != Kind::opening_tag) {
      if (token.kind != Kind::comment || !token.text.starts_with('#')) return;
    } else if (token.name == "rwgt" || read_weights(token, block) ||
               (token.name == "scales" && has_only_usual_scales(token.text))) {
      return;
    } else {
      block.other_elements.emplace_back(token.name);
    }
  } else if (token.kind == Kind::opening_tag &&
             (token.name == "rwgt" || read_weights(token, block))) {
    return;  // an element that is not closed must not hide the weights
  }
  if (copy_.size() > max_table_bytes) refuse_length(block);
  copy_.add(token, tokens_);
}

void LheBlocks::refuse_length(LheBlock const& block) const {
  tokens_.refuse(fmt::format("event {}, at line {}, is longer than the limit of {} bytes", events_,
                             block.line, max_table_bytes));
}

/// A list that is not as long as the declarations of <rwgt> holds other numbers than those.
void LheBlocks::prefer_named_weights(LheBlock& block) const {
  auto const listed = std::ranges::count(block.weights, true, &LheBlock::Weight::is_listed);
  if (listed == 0 || listed == std::ssize(block.weights)) return;
  std::set<std::string_view> named;
  for (auto const& weight : block.weights) {
    if (!weight.is_listed) named.insert(weight.name);
  }
  auto const& declared = header_.declared_weights;
  bool const drops_list = header_.declares_reweighting && listed != std::ssize(declared) &&
                          named.contains(declared.front());
  block.has_dropped_list = drops_list;
  std::erase_if(block.weights, [&](LheBlock::Weight const& weight) {
    return weight.is_listed && (drops_list || named.contains(weight.name));
  });
}

/// Takes the text that follows the tag, if it is one that holds weights.
bool LheBlocks::read_weights(LheToken const& tag, LheBlock& block) {
  if (tag.name == "weights") {
    auto const& names = header_.declared_weights;
    std::size_t place = 0;
    for (LheToken token = tokens_.next(); token.kind == Kind::text || token.kind == Kind::comment;
         token = tokens_.next()) {
      for (; token.kind == Kind::text && !token.text.empty(); ++place) {
        bool const is_named = place < names.size() && !names[place].empty();
        add_weight(
            block,
            is_named ? names[place] : names_.emplace_back(fmt::format("weight_{}", place + 1)),
            take_word(token.text));
        block.weights.back().is_listed = true;
      }
    }
    tokens_.put_back();
    return true;
  }
  if (tag.name != "wgt" && tag.name != "weight") return false;
  std::optional<std::string_view> name;
  for (std::string_view rest = tag.text; auto const found = take_escaped_attribute(rest);) {
    if (found->first != (tag.name == "wgt" ? "id" : "name")) continue;
    name = found->second;
    if (name->find('&') != std::string_view::npos) name = names_.emplace_back(unescaped(*name));
    break;
  }
  // Whizard keeps squared matrix elements in <weight>.
  if (!name || (tag.name == "weight" && name->starts_with("sqme_"))) return false;
  LheToken const value = tokens_.next();
  add_weight(block, *name, value.kind == Kind::text ? value.text : "");
  if (value.kind != Kind::text) tokens_.put_back();
  return true;
}

void LheBlocks::add_weight(LheBlock& block, std::string_view name, std::string_view value) const {
  constexpr std::size_t max_name_bytes = 1000;
  // An event may have each weight in two forms.
  if (block.weights.size() == 2 * EventReader::max_weights || name.size() > max_name_bytes) {
    tokens_.refuse(
        fmt::format("event {}, at line {}, is over the limit of {} weights, or of {} bytes in a "
                    "weight's name",
                    events_, block.line, EventReader::max_weights, max_name_bytes));
  }
  block.weights.push_back({name, parse_real(value)});
}

/// Text may follow the closing tag, but no event may be lost there. This also reaches gzip's
/// checksum.
void LheBlocks::check_rest() {
  for (LheToken token = tokens_.next(); token.kind != Kind::end; token = tokens_.next()) {
    if (token.opens("event")) {
      tokens_.refuse(fmt::format(
          "line {} starts an event after </LesHouchesEvents>, as if several files were joined",
          tokens_.line()));
    }
  }
  if (tokens_.piece().is_last && tokens_.piece().is_damaged) {
    tokens_.refuse(fmt::format("its gzip stream is cut off or damaged, after {} events", events_));
  }
}

}  // namespace wellspring::physics
