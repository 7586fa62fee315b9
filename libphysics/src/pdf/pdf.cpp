#include "wellspring/physics/pdf.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "pdf/tables.hpp"
#include "wellspring/core/detail/text_input.hpp"
#include "wellspring/physics/particle_id.hpp"

namespace wellspring::physics {
namespace {

struct Request {
  std::string_view name;
  int member = 0;
};

Request parse_request(std::string_view text) {
  std::size_t const slash = text.find('/');
  Request request{trimmed(text.substr(0, slash))};
  bool valid = !request.name.empty();
  if (slash != std::string_view::npos) {
    std::string_view const digits = trimmed(text.substr(slash + 1));
    char const* const begin = digits.data();
    char const* const end = begin + digits.size();
    auto const [stop, error] = std::from_chars(begin, end, request.member);
    valid &= error == std::errc{} && stop == end;
  }
  if (!valid) {
    throw InputError("the PDF is '" + excerpt(text) +
                     "'; \"name\" or \"name/member\" is wanted, with the set's parent folder on "
                     "LHAPDF_DATA_PATH");
  }
  return request;
}

/// A set without the key is a proton's, as most private ones are.
void require_proton(PdfMetadata const& metadata) {
  constexpr double hydrogen_nucleus = 1000010010;
  auto const particle = parse_real(metadata.word("Particle", "2212"));
  if (particle != pdg::proton && particle != hydrogen_nucleus) {
    metadata.reject("Particle", "the set must be a proton's, 2212. Choose another as beams.pdf");
  }
  if (metadata.word("SetType", "") == "fragfn") {
    metadata.reject("SetType",
                    "these are fragmentation functions. Choose parton densities as beams.pdf");
  }
}

int checked_quark(int id) {
  if (!pdg::is_quark(id)) throw Error("PDG id " + std::to_string(id) + " is not a quark's");
  return pdg::magnitude(id);
}

}  // namespace

struct Pdf::Contents {
  SetFiles files;
  int member;
  int member_count;
  int set_index;
  PdfMetadata metadata;
  std::vector<double> x, q;
  PdfTables tables;
  PdfView view;

  static std::shared_ptr<Contents const> load(SetFiles const& files, int member) {
    PdfMetadata metadata;
    NamedText const info = files.info(), defaults = files.defaults();
    metadata.add(info.text, info.name);
    metadata.add_defaults(defaults.text, defaults.name);
    int const count = metadata.has("NumMembers") ? metadata.integer("NumMembers", 1, 1, max_members)
                                                 : std::max(1, files.count_members());
    if (member < 0 || member >= count) {
      throw InputError("PDF set " + files.name + " has no member " + std::to_string(member) +
                       "; its members are 0 to " + std::to_string(count - 1));
    }
    constexpr int index_limit = 1'000'000'000;
    // Writers of private sets leave a placeholder here, such as "SET_INDEX".
    bool const has_index = parse_real(metadata.word("SetIndex", "")).has_value();
    int const index = has_index ? metadata.integer("SetIndex", 0, -index_limit, index_limit) : 0;

    MemberGrid grid = read_member(files.member(member), metadata);
    require_proton(metadata);
    PdfTables tables{grid, metadata};
    auto contents = std::make_shared<Contents>(Contents{files,
                                                        member,
                                                        count,
                                                        index,
                                                        std::move(metadata),
                                                        std::move(grid.x),
                                                        std::move(grid.q),
                                                        std::move(tables),
                                                        {}});
    contents->view = contents->tables.view_at(contents->tables.bytes().data());
    return contents;
  }
};

Pdf::Pdf(std::string_view request, std::vector<std::string> const& folders) {
  auto const number = parse_real(trimmed(request));
  std::string const named = number ? request_of_number(*number, folders) : std::string{request};
  auto const [name, member] = parse_request(named);
  contents_ = Contents::load(SetFiles::find(name, folders), member);
}

Pdf::Pdf(std::shared_ptr<Contents const> contents) : contents_{std::move(contents)} {}

Pdf Pdf::with_member(int member) const {
  return member == contents_->member ? *this : Pdf{Contents::load(contents_->files, member)};
}

std::string const& Pdf::name() const { return contents_->files.name; }

std::string Pdf::source() const {
  return contents_->files.folder.empty() ? "built in" : contents_->files.folder;
}

int Pdf::member() const { return contents_->member; }
int Pdf::member_count() const { return contents_->member_count; }
int Pdf::lhapdf_id() const {
  return contents_->set_index > 0 ? contents_->set_index + member() : 0;
}

bool Pdf::is_leading_order() const { return contents_->metadata.word("OrderQCD", "") == "0"; }
std::string Pdf::error_type() const { return contents_->metadata.word("ErrorType", ""); }
double Pdf::confidence_level() const { return contents_->metadata.real("ErrorConfLevel", 68.27); }

double Pdf::x_min() const { return contents_->x.front(); }
double Pdf::x_max() const { return contents_->x.back(); }
double Pdf::q_min() const { return contents_->q.front(); }
double Pdf::q_max() const { return contents_->q.back(); }

double Pdf::quark_mass(int id) const { return contents_->metadata.quark_mass(checked_quark(id)); }

double Pdf::quark_threshold(int id) const {
  return contents_->metadata.real(quark_key("Threshold", checked_quark(id)), quark_mass(id));
}

bool Pdf::has_knots_of(Pdf const& other) const {
  return contents_->x == other.contents_->x && contents_->q == other.contents_->q &&
         contents_->metadata.word("Interpolator", "") ==
             other.contents_->metadata.word("Interpolator", "");
}

std::uint64_t Pdf::content_hash() const { return contents_->tables.content_hash(); }
PdfView const& Pdf::view() const { return contents_->view; }

DevicePdf::DevicePdf(Device const& device, Pdf const& pdf)
    : tables_{device, pdf.contents_->tables.bytes()},
      view_{pdf.contents_->tables.view_at(tables_.data())} {}

DevicePdfSet::DevicePdfSet(Device const& device, Pdf const& pdf) : views_{device} {
  std::vector<PdfView> views;
  for (int index = 0; index < pdf.member_count(); ++index) {
    Pdf const member = pdf.with_member(index);
    members_share_knots_ &= member.has_knots_of(pdf);
    views.push_back(members_.emplace_back(device, member).view());
  }
  views_.assign(views);
}

}  // namespace wellspring::physics
