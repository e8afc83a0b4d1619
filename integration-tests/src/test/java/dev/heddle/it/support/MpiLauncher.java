package dev.heddle.it.support;

/** Debian's two launchers, held to this machine's shared memory and loopback. */
public enum MpiLauncher {
    MPICH,
    OPEN_MPI;

    /** Runs a command as so many processes. */
    public ChildProcess start(int processes, ChildProcess command) {
        Tools.requireLinux();
        return switch (this) {
            case MPICH ->
                command.under("-launcher", "fork", "-localhost", "127.0.0.1", "-hosts", "127.0.0.1", "-n", processes)
                        .under(Tools.program("mpiexec.mpich"))
                        .environment("UCX_TLS", "sm,self");
            case OPEN_MPI ->
                // It rewrites the arguments of a program named java, and takes "mpi:cpu" for the option -cp.
                command.under("--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", processes, "env")
                        .under(Tools.program("mpiexec.openmpi"))
                        .environment("OMPI_MCA_pml", "ob1")
                        .environment("OMPI_MCA_btl", "vader,self")
                        .environment("OMPI_MCA_oob_tcp_if_include", "lo");
        };
    }
}
