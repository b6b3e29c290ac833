// The steps that would take CuPy too many calls. `device.py` defines `real`.
// Each kernel works with any number of threads, so the tests can run it on the CPU with one.

#define KERNEL extern "C" __global__ void
#define EACH(i, count) \
    for (long i = (long)blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += (long)gridDim.x * blockDim.x)

// ---- Histograms, for `histograms.py`

// `values` and `thresholds` have a row for each column. The latter is filled up with infinities.
KERNEL find_bins(const double* values, long columns, long rows, const double* thresholds,
                 const unsigned char* is_categorical, long bin_of_gaps, unsigned char* bins) {
    EACH(i, columns * rows) {
        const double value = values[i], *own = thresholds + i / rows * 256;
        int bin = 0;
        for (int step = 128; step; step /= 2) bin += own[bin + step - 1] < value ? step : 0;
        bins[i] = value != value || (is_categorical[i / rows] && value < 0) ? bin_of_gaps : bin;
    }
}

// A node's rows are the `count` numbers in `order` from `start` on. This sets them aside for `split_rows`.
KERNEL copy_rows(const unsigned* order, long start, long count, unsigned* placed, unsigned* rows) {
    EACH(i, count) rows[i] = order[start + i];
    EACH(side, 2) placed[side] = 0;
}

// Moves them back, those that go left first. `left_bins` has a bit for each bin of the split's column.
KERNEL split_rows(unsigned* order, long start, long count, unsigned* placed, const unsigned* rows,
                  const unsigned char* bins, long first_bin, long left_count,
                  long left_bins0, long left_bins1, long left_bins2, long left_bins3) {
    EACH(i, count) {
        unsigned row = rows[i], bin = bins[first_bin + row];
        long bits = bin < 64 ? left_bins0 : bin < 128 ? left_bins1 : bin < 192 ? left_bins2 : left_bins3;
        long at = bits >> (bin & 63) & 1 ? atomicAdd(placed, 1u) : left_count + atomicAdd(placed + 1, 1u);
        if (at < count) order[start + at] = row;
    }
}

// A block's memory has quick additions only for 32 bits.
__device__ void add_in_halves(unsigned* halves, long value) {
    unsigned low = value, before = atomicAdd(halves, low);
    atomicAdd(halves + 1, (unsigned)(value >> 32) + (before + low < before));
}

// For each column and bin, adds up the rows' gradients, their hessians and their number.
// A block takes one share of one column's rows at a time.
KERNEL add_up_bins(const unsigned* order, long start, long count, const unsigned char* bins, long columns,
                   long all_rows, long shares, const long* gradients, const long* hessians,
                   unsigned long long* sums) {
    __shared__ unsigned own[256 * 3][2];
    for (long task = blockIdx.x; task < columns * shares; task += gridDim.x) {
        long column = task % columns, share = task / columns, end = count * (share + 1) / shares;
        for (int i = threadIdx.x; i < 256 * 3; i += blockDim.x) own[i][0] = own[i][1] = 0;
        __syncthreads();
        for (long i = count * share / shares + threadIdx.x; i < end; i += blockDim.x) {
            unsigned row = order[start + i], at = 3 * bins[column * all_rows + row];
            add_in_halves(own[at], gradients[row]);
            if (hessians) add_in_halves(own[at + 1], hessians[row]);
            atomicAdd(own[at + 2], 1u);
        }
        __syncthreads();
        for (int i = threadIdx.x; i < 256 * 3; i += blockDim.x) {
            unsigned long long sum = (unsigned long long)own[i][1] << 32 | own[i][0];
            if (sum) atomicAdd(sums + column * 256 * 3 + i, sum);
        }
        __syncthreads();
    }
}

// Writes the sums as scikit-learn's records, two doubles and a count with no padding, and clears them.
KERNEL take_sums(long* sums, long columns, long bin_count, double gradient_unit, double hessian_unit,
                 unsigned* records) {
    EACH(i, columns * bin_count) {
        long* own = sums + (i / bin_count * 256 + i % bin_count) * 3;
        union { double values[2]; unsigned words[4]; } both = {{own[0] * gradient_unit, own[1] * hessian_unit}};
        for (int k = 0; k < 4; k++) records[5 * i + k] = both.words[k];
        records[5 * i + 4] = own[2];
        own[0] = own[1] = own[2] = 0;
    }
}

// ---- A neural network, for `networks.py`. A layer's weights have its intercepts as their last row.

enum Activation { IDENTITY, RELU, TANH, LOGISTIC, SOFTMAX };

__device__ real activated(real value, long activation) {
    if (activation == RELU) return value < 0 ? 0 : value;
    if (activation == TANH) return tanh(value);
    return activation == LOGISTIC ? 1 / (1 + exp(-value)) : value;
}

KERNEL forward(const real* input, long first, long rows, long inputs, long outputs, const real* weights,
               long activation, real* output) {
    EACH(i, rows * outputs) {
        const real *row = input + (first + i / outputs) * inputs, *column = weights + i % outputs;
        real sum = 0;
#pragma unroll 8
        for (long k = 0; k < inputs; k++) sum += row[k] * column[k * outputs];
        output[i] = activated(sum + column[inputs * outputs], activation);
    }
}

// Gives each row's loss and the last layer's errors. A softmax is taken here, since it needs the whole row.
KERNEL compare(real* output, const real* targets, long first, long rows, long outputs, long activation,
               double least, real* errors, double* losses) {
    EACH(row, rows) {
        real *given = output + row * outputs, most = given[0], sum = 0;
        if (activation == SOFTMAX) {
            for (long k = 1; k < outputs; k++) most = given[k] > most ? given[k] : most;
            for (long k = 0; k < outputs; k++) sum += given[k] = exp(given[k] - most);
            for (long k = 0; k < outputs; k++) given[k] /= sum;
        }
        double loss = 0;
        for (long k = 0; k < outputs; k++) {
            real wanted = targets[(first + row) * outputs + k], error = given[k] - wanted;
            double chance = given[k] < least ? least : given[k] > 1 - least ? 1 - least : given[k];
            if (activation == IDENTITY) loss += error * error / (2 * outputs);
            else if (wanted) loss -= log(chance);
            else if (activation == LOGISTIC) loss -= log(1 - chance);
            errors[row * outputs + k] = error;
        }
        losses[first + row] = loss;
    }
}

KERNEL backward(const real* input, long rows, long inputs, long outputs, const real* weights,
                long activation, const real* errors, real* input_errors) {
    EACH(i, rows * inputs) {
        const real *row = errors + i / inputs * outputs, *own = weights + i % inputs * outputs;
        real sum = 0, value = input[i];
#pragma unroll 8
        for (long k = 0; k < outputs; k++) sum += row[k] * own[k];
        input_errors[i] = activation == RELU       ? (value == 0 ? 0 : sum)
                          : activation == TANH     ? sum * (1 - value * value)
                          : activation == LOGISTIC ? sum * value * (1 - value)
                                                   : sum;
    }
}

enum Solver { ADAM, MOMENTUM, NESTEROV };

// `state` has the weights, their first moments or velocities, and their second moments.
// `squares` adds up what the loss is charged for the weights.
KERNEL update(const real* input, long first, long rows, long inputs, long outputs, const real* errors,
              long solver, double rate, const double* settings, real* state, double* squares) {
    long size = (inputs + 1) * outputs;
    real alpha = settings[0], decay = settings[1], second_decay = settings[2], epsilon = settings[3];
    EACH(i, size) {
        const real *column = input + first * inputs + i / outputs, *own = errors + i % outputs;
        real gradient = 0, weight = state[i], &moment = state[size + i], &second = state[2 * size + i];
        if (i / outputs < inputs) {
#pragma unroll 8
            for (long k = 0; k < rows; k++) gradient += column[k * inputs] * own[k * outputs];
            gradient += alpha * weight;
            squares[i] += weight * weight;
        } else {
#pragma unroll 8
            for (long k = 0; k < rows; k++) gradient += own[k * outputs];
        }
        gradient /= rows;
        if (solver == ADAM) {
            moment = decay * moment + (real)(1 - settings[1]) * gradient;
            second = second_decay * second + (real)(1 - settings[2]) * (gradient * gradient);
            state[i] = weight - rate * moment / (sqrt(second) + epsilon);
        } else {
            moment = decay * moment - (real)rate * gradient;
            state[i] = weight + (solver == NESTEROV ? decay * moment - (real)rate * gradient : moment);
        }
    }
}
