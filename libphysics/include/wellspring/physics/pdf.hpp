#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wellspring/core/buffer.hpp"
#include "wellspring/physics/pdf_view.hpp"

namespace wellspring::physics {

/// The folders of LHAPDF_DATA_PATH or else of LHAPATH, and then those of an installed LHAPDF.
std::vector<std::string> pdf_search_path();

struct NumberedPdf {
  /// "name" or "name/member"; empty if the number is not known.
  std::string request;
  bool is_installed = false;
};

/// The member that has one of LHAPDF's numbers, by the folders' pdfsets.index, or else by the
/// SetIndex of the sets in them and of the built-in one.
NumberedPdf look_up_pdf(int id, std::vector<std::string> const& folders = pdf_search_path());

/// One member of an LHAPDF 6 `lhagrid1` set, on the host. Copies share their tables.
class Pdf {
 public:
  static constexpr int max_members = 10'000;

  /// `request` is "name", "name/member" or LHAPDF's number. The folders are searched in order, and
  /// then the built-in cteq6l1 is tried. Case matters only between sets that differ in it alone.
  /// Throws InputError for a set that is missing, damaged, not a proton's or of another format.
  explicit Pdf(std::string_view request,
               std::vector<std::string> const& folders = pdf_search_path());

  /// Loads another member of the same set.
  Pdf with_member(int member) const;

  /// As the set spells it.
  std::string const& name() const;
  /// The set's folder, or "built in".
  std::string source() const;
  int member() const;
  int member_count() const;
  /// SetIndex plus the member; 0 if the set has no index.
  int lhapdf_id() const;
  /// Whether the set says that it is a leading-order fit.
  bool is_leading_order() const;
  /// Its ErrorType in lower case, such as "hessian" or "replicas+as", and its ErrorConfLevel.
  std::string error_type() const;
  double confidence_level() const;

  /// The ends of the grid. Q is in GeV.
  double x_min() const;
  double x_max() const;
  double q_min() const;
  double q_max() const;
  /// In GeV, for a quark's or antiquark's PDG id.
  double quark_mass(int id) const;
  /// Where that flavour's density starts, in GeV: its mass, unless the set says otherwise.
  double quark_threshold(int id) const;

  /// Whether a PdfX or PdfScale of one serves the other too.
  bool has_knots_of(Pdf const& other) const;

  /// Of every number and option that the values depend on. The same on any machine, and for
  /// any spelling or location of the files.
  std::uint64_t content_hash() const;

  /// For host code. Valid while this object or a copy lives.
  PdfView const& view() const;

 private:
  friend class DevicePdf;
  struct Contents;

  explicit Pdf(std::shared_ptr<Contents const> contents);

  std::shared_ptr<Contents const> contents_;
};

/// Owns a member's tables on a device.
class DevicePdf {
 public:
  DevicePdf(Device const& device, Pdf const& pdf);

  /// For kernels, by value. It stays valid if this object is moved.
  PdfView const& view() const { return view_; }

 private:
  Buffer<std::byte> tables_;
  PdfView view_;
};

/// Owns every member of a set on a device, each with its own alpha_s.
class DevicePdfSet {
 public:
  /// Loads the set that `pdf` is a member of.
  DevicePdfSet(Device const& device, Pdf const& pdf);

  std::size_t size() const { return members_.size(); }
  /// For kernels, indexed by member.
  Span<PdfView const> views() const { return views_.span(); }
  /// Whether all members have the same knots, so that one PdfX or PdfScale serves them all.
  bool members_share_knots() const { return members_share_knots_; }

 private:
  std::vector<DevicePdf> members_;
  Buffer<PdfView> views_;
  bool members_share_knots_ = true;
};

}  // namespace wellspring::physics
