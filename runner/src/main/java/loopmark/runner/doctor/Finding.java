package loopmark.runner.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Something about a host that bends or caps measurements, whatever the goal. */
record Finding(String problem, Remedy remedy) {
    private static final int USUAL_BACKLOG = 4096;
    private static final int LONGEST_BACKLOG = 65_535;
    private static final int TIME_WAIT_SECONDS = 60;

    /** What is worth knowing about a host that is to take this many connections. */
    static List<Finding> about(HostFacts facts, long connections) {
        List<Finding> findings = new ArrayList<>();
        processors(facts, findings);
        backlog(facts, Math.max(USUAL_BACKLOG, Math.min(connections, LONGEST_BACKLOG)), findings);
        timeWait(facts, findings);
        software(facts, findings);
        return findings;
    }

    private static void processors(HostFacts facts, List<Finding> findings) {
        if (facts.cpu().cores() < 4) {
            findings.add(new Finding(
                    "With " + facts.cpu().cores() + " CPU(s), the load generator saturates about when the server does",
                    Remedy.advice("compare CPU time per request, or move the load away with run --load-host")));
        }
        Double quota = facts.container().cpuQuotaCores();
        if (quota != null) {
            findings.add(new Finding(
                    String.format(Locale.ROOT, "A quota of %.2f cores pauses every process once it is spent", quota),
                    Remedy.advice("give the container whole cores (--cpuset-cpus) instead of a quota (--cpus)")));
        }
        String governor = facts.cpu().governor();
        if (governor != null && !governor.equals("performance")) {
            findings.add(new Finding(
                    "The CPU governor is " + governor + ", so the clock speed follows the load",
                    Remedy.advice("run: sudo cpupower frequency-set --governor performance")));
        }
    }

    private static void backlog(HostFacts facts, long burst, List<Finding> findings) {
        for (String name : List.of("net.core.somaxconn", "net.ipv4.tcp_max_syn_backlog", "kern.ipc.somaxconn")) {
            long length = facts.sysctlNumber(name).orElse(burst);
            if (length < burst) {
                findings.add(new Finding(
                        name + " is " + length + ": in a larger burst of connects, some may wait a second to retry",
                        Remedy.set(facts, name, burst)));
            }
        }
    }

    private static void timeWait(HostFacts facts, List<Finding> findings) {
        String name = "net.ipv4.tcp_tw_reuse";
        long reuse = facts.sysctlNumber(name).orElse(1);
        if (reuse != 1 && facts.ephemeralPorts().isPresent()) {
            findings.add(new Finding(
                    String.format(
                            Locale.ROOT,
                            "TIME_WAIT holds a client that closes first to %,d new connections a second%s",
                            facts.ephemeralPorts().getAsLong() / TIME_WAIT_SECONDS,
                            reuse == 2 ? ", except on loopback" : ""),
                    Remedy.set(facts, name, 1)));
        }
        String timestamps = "net.ipv4.tcp_timestamps";
        if (facts.sysctlNumber(timestamps).orElse(1) == 0) {
            findings.add(new Finding(
                    "Without TCP timestamps, a port in TIME_WAIT is never reused", Remedy.set(facts, timestamps, 1)));
        }
    }

    private static void software(HostFacts facts, List<Finding> findings) {
        if (facts.linux() && !facts.transports().contains("io_uring")) {
            String name = "kernel.io_uring_disabled";
            findings.add(new Finding(
                    "io_uring is not available",
                    facts.sysctlNumber(name).orElse(0) == 0
                            ? Remedy.advice("it needs Linux 5.9, and in a container a seccomp profile that allows it")
                            : Remedy.set(facts, name, 0)));
        }
        Set<String> installed = facts.tools().keySet();
        List<String> missing =
                Tools.names().stream().filter(name -> !installed.contains(name)).toList();
        if (!missing.isEmpty()) {
            findings.add(new Finding(
                    "Not installed: " + String.join(", ", missing),
                    Remedy.advice("run: scripts/setup.sh " + String.join(" ", missing))));
        }
    }
}
