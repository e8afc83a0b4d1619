package dev.heddle.it.files;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.MpiLauncher;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Test hosts, numbered from 1. Each is a network namespace with one link, to a bridge in a further namespace, so nothing
 * leads in or out. They share the file system, as the hosts of a cluster do.
 */
final class Hosts implements AutoCloseable {
    /** Open MPI takes a host for lost that has not answered for so long. It is 480 s by default. */
    static final int KEEPALIVE_SECONDS = 3;

    private final Path ip = Tools.program("ip");
    private final String prefix = "heddle-" + ProcessHandle.current().pid() + "-";
    private final String bridge = prefix + "bridge";
    private final List<String> namespaces = new ArrayList<>();
    private final Path shell;

    /** Takes a directory for the hosts' temporary files. */
    Hosts(Path directory) throws IOException {
        Tools.requireLinux();
        // It stands in for ssh: options, a host, and a command.
        shell = Files.writeString(directory.resolve("remote-shell"), """
                #!/bin/sh
                while [ "${1#-}" != "$1" ]; do shift; done
                host=$1
                shift
                TMPDIR=$(mktemp -d -p "$(dirname "$0")") exec '%s' netns exec "%s$host" sh -c "$*"
                """.formatted(ip, prefix));
        Files.setPosixFilePermissions(shell, PosixFilePermissions.fromString("rwx------"));
    }

    void create(int count) {
        boolean isAllowed = ChildProcess.of(ip, "netns", "add", bridge).run().status() == 0;
        Tools.require(isAllowed, "the right to make network namespaces, which root has");
        namespaces.add(bridge);
        ip("-n", bridge, "link", "add", "br0", "up", "type", "bridge");
        for (int host = 1; host <= count; host++) {
            String own = namespace(host);
            ip("netns", "add", own);
            namespaces.add(own);
            ip("-n", bridge, "link", "add", port(host), "type", "veth", "peer", "name", "eth0", "netns", own);
            ip("-n", bridge, "link", "set", port(host), "master", "br0", "up");
            ip("-n", own, "address", "add", address(host) + "/24", "dev", "eth0");
            ip("-n", own, "link", "set", "eth0", "up");
            ip("-n", own, "link", "set", "lo", "up");
        }
    }

    /** Runs a command on each of the first hosts, from a launcher on the first, and over TCP alone. */
    ChildProcess start(MpiLauncher launcher, int count, ChildProcess command) {
        String all = IntStream.rangeClosed(1, count).mapToObj(Hosts::address).collect(Collectors.joining(","));
        ChildProcess job =
                switch (launcher) {
                    case MPICH ->
                        command.under("-localhost", address(1), "-hosts", all, "-n", count)
                                .under(Tools.program("mpiexec.mpich"), "-launcher", "ssh", "-launcher-exec", shell)
                                .environment("UCX_TLS", "tcp,self")
                                .environment("UCX_NET_DEVICES", "eth0");
                    case OPEN_MPI ->
                        command.under("--allow-run-as-root", "--bind-to", "none", "-H", all, "-n", count, "env")
                                .under(Tools.program("mpiexec.openmpi"))
                                .environment("OMPI_MCA_plm_rsh_agent", shell)
                                .environment("OMPI_MCA_pml", "ob1")
                                .environment("OMPI_MCA_btl", "tcp,self")
                                .environment("OMPI_MCA_btl_tcp_if_include", "eth0")
                                .environment("OMPI_MCA_oob_tcp_if_include", "eth0")
                                .environment("OMPI_MCA_oob_tcp_keepalive_time", 1)
                                .environment("OMPI_MCA_oob_tcp_keepalive_intvl", 1)
                                .environment("OMPI_MCA_oob_tcp_keepalive_probes", KEEPALIVE_SECONDS - 1);
                };
        return job.under(ip, "netns", "exec", namespace(1));
    }

    /** Sends a signal to all that runs on a host. */
    void signal(int host, String signal) {
        signal(namespace(host), signal);
    }

    void unplug(int host) {
        ip("-n", bridge, "link", "set", port(host), "down");
    }

    void plugIn(int host) {
        ip("-n", bridge, "link", "set", port(host), "up");
    }

    boolean isIdle(int host) {
        return processes(namespace(host)).isEmpty();
    }

    long bytesReceived(int host) {
        return Long.parseLong(ip("netns", "exec", namespace(host), "cat", "/sys/class/net/eth0/statistics/rx_bytes")
                .strip());
    }

    /** From the block that is reserved for documentation. */
    static String address(int host) {
        return "192.0.2." + host;
    }

    @Override
    public void close() {
        for (String namespace : namespaces) {
            signal(namespace, "KILL");
            ip("netns", "delete", namespace);
        }
    }

    /** A process may end before its turn. */
    private void signal(String namespace, String signal) {
        ChildProcess.of("sh", "-c", "kill -s " + signal + " \"$@\"", "sh")
                .with(processes(namespace).toArray())
                .run();
    }

    private List<String> processes(String namespace) {
        return ip("netns", "pids", namespace).lines().toList();
    }

    private String ip(Object... arguments) {
        return ChildProcess.of(ip).with(arguments).run().success();
    }

    private String namespace(int host) {
        return prefix + address(host);
    }

    private static String port(int host) {
        return "port" + host;
    }
}
