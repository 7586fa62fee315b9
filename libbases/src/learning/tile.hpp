#pragma once

#include "network.hpp"

namespace wellspring::bases::detail {

/// One point's values of consecutive units.
struct Column {
  float* first;

  WS_INLINE float& operator[](int unit) const { return first[unit * row_floats]; }
};

/// A block's way through a component's network, with a tile of points. Its memory holds the step's
/// weights, then the rows of s, e, h and the outputs, and then what the caller wants.
class Tile {
 public:
  WS_INLINE static int rows(StepShape shape) {
    return 2 * shape.width + step_inputs + step_outputs;
  }
  WS_INLINE static std::size_t bytes(StepShape shape) {
    return sizeof(float) * (shape.size() + rows(shape) * row_floats);
  }
  /// One thread for each job of a product.
  static int threads(StepShape shape) { return 4 * shape.width; }

  WS_INLINE Tile(Block const& block, NetworkView const& network, std::uint32_t component)
      : block_{block},
        shape_{network.shape},
        branch_{network.branches[component]},
        all_weights_{network.weights},
        weights_{block.shared<float>()},
        state_{weights_ + shape_.size()} {
    clear(state_, shape_.width);
  }

  WS_INLINE Branch const& branch() const { return branch_; }
  WS_INLINE int steps() const { return static_cast<int>(branch_.steps); }
  WS_INLINE Column inputs(int point) const { return {inputs() + point}; }
  WS_INLINE Column outputs(int point) const { return {outputs() + point}; }

  /// Once the inputs are set. It waits for the block before and after.
  WS_INLINE void forward(int step, bool has_outputs) const {
    using Kind = Product::Kind;
    int const width = shape_.width, rows = shape_.rows();
    load_weights(step);
    multiply(block_, {Kind::rectify, weights_, rows, width, state_, hidden()});
    block_.sync();
    multiply(block_, {Kind::add, weights_ + shape_.update(), rows, width, inputs(), state_});
    block_.sync();
    if (!has_outputs) return;
    multiply(block_,
             {Kind::set, weights_ + shape_.output(), rows, step_outputs, state_, outputs()});
    block_.sync();
  }

 protected:
  WS_INLINE float* inputs() const { return state_ + shape_.width * row_floats; }
  WS_INLINE float* hidden() const { return state_ + shape_.rows() * row_floats; }
  WS_INLINE float* outputs() const { return hidden() + shape_.width * row_floats; }

  WS_INLINE void clear(float* first, int rows) const {
    for (int i = block_.rank(); i < rows * row_floats; i += block_.size()) first[i] = 0;
  }

  /// No thread may still be using the last step's. It waits for the block afterwards.
  WS_INLINE void load_weights(int step) const {
    auto const quads = [&](std::size_t first) {
      return reinterpret_cast<Quad const*>(all_weights_ + first);
    };
    Quad const* const shared = quads(branch_.shared + std::size_t(step) * shape_.size());
    Quad const* const own = quads(branch_.own + std::size_t(step) * shape_.own_size());
    Quad* const to = reinterpret_cast<Quad*>(weights_);
    copy(to, shared, shape_.size() / 4);
    block_.sync();
    for (int i = block_.rank(); i < shape_.own_size() / 4; i += block_.size()) {
      Quad sum = to[shape_.place_of_own(4 * i) / 4];
      Quad const term = own[i];
      for (int j = 0; j < 4; ++j) sum.part[j] += term.part[j];
      to[shape_.place_of_own(4 * i) / 4] = sum;
    }
    block_.sync();
  }

  /// A thread has several loads under way, as each takes long.
  WS_INLINE void copy(Quad* to, Quad const* from, int count) const {
    constexpr int at_once = 5;
    int const size = block_.size();
    for (int first = block_.rank(); first < count; first += at_once * size) {
      Quad loaded[at_once];
      WS_UNROLL
      for (int i = 0; i < at_once; ++i) loaded[i] = from[smaller(first + i * size, count - 1)];
      WS_UNROLL
      for (int i = 0; i < at_once; ++i) {
        if (first + i * size < count) to[first + i * size] = loaded[i];
      }
    }
  }

  Block block_;
  StepShape shape_;
  Branch branch_;
  float const* all_weights_;
  float* weights_;
  float* state_;
};

/// A tile that remembers its steps, and then goes back through them for the gradient.
class TrainingTile : public Tile {
 public:
  /// Of device memory, for each step.
  WS_INLINE static std::size_t trace_floats(StepShape shape) {
    return std::size_t(rows(shape)) * row_floats;
  }
  WS_INLINE static std::size_t bytes(StepShape shape) {
    return Tile::bytes(shape) + sizeof(float) * shape.width * row_floats;
  }
  /// Two products run side by side.
  static int threads(StepShape shape) { return 2 * Tile::threads(shape); }

  WS_INLINE TrainingTile(Block const& block, NetworkView const& network, std::uint32_t component,
                         float* trace)
      : Tile{block, network, component}, trace_{trace} {
    clear(outputs(), step_outputs + shape_.width);
  }

  /// After a step, once the outputs have been replaced by the loss's derivatives by them.
  WS_INLINE void remember(int step) const {
    block_.sync();
    copy(trace(step), reinterpret_cast<Quad*>(state_), rows(shape_) * row_floats / 4);
    block_.sync();
  }

  /// Writes the gradient of the points' losses, each times its factor, in the layout of the shared
  /// weights.
  WS_INLINE void go_back(float const* factors, float* gradients) const {
    using Kind = Product::Kind;
    int const width = shape_.width, rows = shape_.rows(), half = block_.size() / 2;
    auto* const state = reinterpret_cast<Quad*>(state_);
    float* const slopes = outputs() + step_outputs * row_floats;
    for (int step = steps() - 1; step >= 0; --step) {
      float* const gradient = gradients + std::size_t(step) * shape_.size();
      block_.sync();
      copy(state, trace(step), Tile::rows(shape_) * row_floats / 4);
      load_weights(step);
      for (int i = block_.rank(); i < step_outputs * tile_points; i += block_.size()) {
        outputs(i % tile_points)[i / tile_points] *= factors[i % tile_points];
      }
      block_.sync();

      float* const output = weights_ + shape_.output();
      multiply(block_, {Kind::add_back, output, width, step_outputs, outputs(), slopes});
      multiply(block_,
               {Kind::gradient, gradient + shape_.output(), rows, step_outputs, state_, outputs()},
               half);
      block_.sync();

      // A saw the state of the step before.
      if (step > 0) {
        copy(state, trace(step - 1), width * row_floats / 4);
      } else {
        clear(state_, width);
      }
      multiply(block_, {Kind::gradient, gradient + shape_.update(), rows, width, inputs(), slopes});
      block_.sync();
      float* const update = weights_ + shape_.update() + step_inputs * width;
      multiply(block_, {Kind::mask_back, update, width, width, slopes, hidden()});
      block_.sync();

      multiply(block_, {Kind::add_back, weights_, width, width, hidden(), slopes});
      multiply(block_, {Kind::gradient, gradient, rows, width, state_, hidden()}, half);
    }
  }

 private:
  WS_INLINE Quad* trace(int step) const {
    return reinterpret_cast<Quad*>(trace_ + step * trace_floats(shape_));
  }

  float* trace_;
};

}  // namespace wellspring::bases::detail
