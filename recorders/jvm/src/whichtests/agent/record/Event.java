package whichtests.agent.record;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentMap;

/** A dependency that is one event as it stands: `read`, `list`, `load` and their like. */
public final class Event extends Dependency {
    private static final ConcurrentMap<List<String>, Event> ALL = new AgentMap<>();

    private final List<String> fields;

    private Event(List<String> fields) { this.fields = fields; }

    /** Takes the event's fields without its scope. */
    public static Event of(String... fields) {
        List<String> key = Arrays.asList(fields);
        Event existing = ALL.get(key);
        if (existing == null)
            ALL.putIfAbsent(key, new Event(key));
        return existing != null ? existing : ALL.get(key);
    }

    @Override
    void report(Scope scope) {
        String[] record = new String[fields.size() + 1];
        record[0] = fields.get(0);
        record[1] = scope.label;
        for (int index = 1; index < fields.size(); index++)
            record[index + 1] = fields.get(index);
        EventWriter.write(record);
    }
}
