#pragma once

namespace wellspring::physics {

/// The longitudinally invariant algorithms (Cacciari, Salam and Soyez, arXiv:0802.1189), whose
/// weights are 1 / pT^2, pT^2 and 1.
enum class JetAlgorithm { anti_kt, kt, cambridge_aachen };

}  // namespace wellspring::physics
