#pragma once

#include "recommend/changed_unit.h"
#include "recommend/feature_matrix.h"

#include <unordered_map>

namespace whichtests {

struct TestText {
    Terms body;
    Terms name;
};

/// Compares the text of the edits with that of each candidate. It reads files, so it is for a shortlist.
class TextSignals {
public:
    TextSignals(const TestIndex& index, SourceReader& reader) : m_index(index), m_reader(reader) {}

    void add(ChangedUnits changed_units, FeatureMatrix& matrix);

private:
    const TestText& get_text(TestNumber test);

    const TestIndex& m_index;
    SourceReader& m_reader;
    std::unordered_map<TestNumber, TestText> m_texts;
};

} // namespace whichtests
