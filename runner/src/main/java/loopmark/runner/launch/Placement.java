package loopmark.runner.launch;

import java.util.List;

/** Where a variant's processes run, and the hosts that each send an equal share of its load. */
public record Placement(Host server, List<Host> load) {
    public static Placement on(Host host) {
        return new Placement(host, List.of(host));
    }

    /** Whether all traffic stays on one host's loopback interface. */
    public boolean loopback() {
        return load.stream().allMatch(server::equals);
    }

    /** The address that servers listen on and that the load is sent to. */
    public String serverAddress() {
        return loopback() ? "127.0.0.1" : server.address();
    }
}
