#pragma once

#include <string>
#include <vector>

namespace wellspring::physics {

/// The folders of pdf_search_path that the user has not named: those of an installed LHAPDF.
std::vector<std::string> installed_pdf_folders();

}  // namespace wellspring::physics
