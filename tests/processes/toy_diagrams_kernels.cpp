#include "toy_diagrams.hpp"

namespace wellspring::test {

void launch_toy_on_gpu(Device const& device, processes::generated::DiagramBatch const& batch) {
  processes::generated::launch_on_gpu<ToyDiagrams>(device, batch);
}

}  // namespace wellspring::test
