#include "recommend/choice_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace whichtests {
namespace {

using Vector = std::vector<double>;

/// The loss at some weights, with its gradient and an estimate of its Hessian that is positive definite.
class Loss {
public:
    Loss(const std::vector<OptionSet>& choices, const Vector& weights, const ChoiceOptions& options)
        : m_options(options), m_gradient(options.width), m_hessian(options.width, Vector(options.width)) {
        for (std::size_t index = 0; index < options.width; ++index) {
            m_value += options.ridge * weights[index] * weights[index] / 2;
            m_gradient[index] = options.ridge * weights[index];
            m_hessian[index][index] = options.ridge;
        }
        for (const OptionSet& choice : choices)
            add(choice, compute_probabilities(choice, weights));
    }

    double value() const { return m_value; }

    /// Solves Hessian * step = gradient by elimination, which needs no pivoting for such a matrix.
    Vector compute_newton_step() const {
        std::vector<Vector> matrix = m_hessian;
        Vector step = m_gradient;
        for (std::size_t pivot = 0; pivot < step.size(); ++pivot)
            for (std::size_t row = 0; row < step.size(); ++row) {
                const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
                for (std::size_t column = pivot; column < step.size(); ++column)
                    matrix[row][column] -= factor * matrix[pivot][column];
                step[row] -= factor * step[pivot];
            }
        for (std::size_t row = 0; row < step.size(); ++row)
            step[row] /= matrix[row][row];
        return step;
    }

private:
    std::span<const float> get_row(const OptionSet& choice, std::size_t option) const {
        return std::span(choice.features).subspan(option * m_options.width, m_options.width);
    }

    Vector compute_probabilities(const OptionSet& choice, const Vector& weights) const {
        Vector probabilities;
        for (std::size_t option = 0; option < choice.credits.size(); ++option)
            probabilities.push_back(
                std::inner_product(weights.begin(), weights.end(), get_row(choice, option).begin(), 0.0));
        const double largest = *std::ranges::max_element(probabilities);
        double total = 0;
        for (double& probability : probabilities)
            total += probability = std::exp(probability - largest);
        for (double& probability : probabilities)
            probability /= total;
        return probabilities;
    }

    void add(const OptionSet& choice, const Vector& probabilities) {
        constexpr double min_probability = 1e-12;
        constexpr double min_hessian_probability = 1e-3;
        Vector mean(m_options.width);
        double explained = 0;
        for (std::size_t option = 0; option < probabilities.size(); ++option) {
            add_row(mean, probabilities[option], get_row(choice, option));
            if (choice.credits[option] == 0)
                continue;
            const double with_noise = probabilities[option] + m_options.noise + min_probability;
            const double credit = choice.credits[option] * (probabilities[option] + min_probability) / with_noise;
            m_value -= choice.credits[option] * std::log(with_noise);
            add_row(m_gradient, -credit, get_row(choice, option));
            explained += credit;
        }
        add_row<double>(m_gradient, explained, mean);
        for (std::size_t option = 0; option < probabilities.size(); ++option) {
            if (probabilities[option] < min_hessian_probability)
                continue;
            Vector offset = mean;
            add_row(offset, -1, get_row(choice, option));
            for (std::size_t index = 0; index < offset.size(); ++index)
                add_row<double>(m_hessian[index], explained * probabilities[option] * offset[index], offset);
        }
    }

    template <class Number>
    static void add_row(Vector& sum, double factor, std::span<const Number> row) {
        for (std::size_t index = 0; index < sum.size(); ++index)
            sum[index] += factor * row[index];
    }

    ChoiceOptions m_options;
    double m_value = 0;
    Vector m_gradient;
    std::vector<Vector> m_hessian;
};

} // namespace

std::vector<double> fit_choices(const std::vector<OptionSet>& choices, const ChoiceOptions& options) {
    constexpr int max_iterations = 60;
    constexpr double min_gain = 1e-6;
    Vector weights(options.width);
    Loss loss(choices, weights, options);
    double length = 1;
    for (int round = 0; round < max_iterations; ++round) {
        Vector next = loss.compute_newton_step();
        for (std::size_t index = 0; index < next.size(); ++index)
            next[index] = weights[index] - length * next[index];
        Loss next_loss(choices, next, options);
        const double gain = loss.value() - next_loss.value();
        if (std::abs(gain) <= min_gain * std::abs(loss.value()))
            break;
        length = gain > 0 ? 1 : length / 2;
        if (gain > 0) {
            weights = std::move(next);
            loss = std::move(next_loss);
        }
    }
    return weights;
}

} // namespace whichtests
