package whichtests.agent.frameworks;

import static whichtests.agent.frameworks.Reflect.call;

import java.util.ArrayList;
import java.util.List;
import whichtests.agent.record.JvmClass;

/** Reads JUnit 4's Descriptions. */
final class Descriptions {
    private Descriptions() {}

    static List<TestCase> collectTests(Object getDescription) {
        List<TestCase> tests = new ArrayList<>();
        List<?> children = call(getDescription, "getChildren");
        for (Object child : children)
            tests.addAll(collectTests(child));
        if (children.isEmpty() && call(getDescription, "getMethodName") != null)
            tests.add(getTestCase(getDescription));
        return tests;
    }

    static TestCase getTestCase(Object getDescription) {
        String displayName = call(getDescription, "getMethodName");
        return getTestCase(call(getDescription, "getClassName"), displayName == null ? "" : displayName);
    }

    /** Runners add parameters to a method's name, as "total[0]" or "total(1, 2) [0]". */
    static TestCase getTestCase(String className, String displayName) {
        int end = 0;
        while (end < displayName.length() && displayName.charAt(end) != '[' && displayName.charAt(end) != '(')
            end++;
        if (end == 0 || end == displayName.length() || JvmClass.named(className).hasMethod(displayName))
            return TestCase.of(className, displayName, false);
        return TestCase.of(className, displayName.substring(0, end).trim(), true);
    }
}
