package whichtests.agent.record;

import java.util.concurrent.ConcurrentHashMap;

/** A map of the agent itself, which MapCaches ignores. */
public final class AgentMap<K, V> extends ConcurrentHashMap<K, V> {
    private static final long serialVersionUID = 1;
}
