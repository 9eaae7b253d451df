package loopmark.runner.imports;

/** A number that a tool prints. Times are kept in microseconds. */
enum Field {
    CONNECTIONS,
    ELAPSED,
    REQUESTS,
    RPS,
    BYTES,
    MEAN,
    MAX,
    PERCENTILE,
    AT_PERCENTILE,
    FAILED,
    ERRORED,
    BAD_STATUS,
    STATUS_5XX,
    CONNECT_ERRORS,
    READ_ERRORS,
    WRITE_ERRORS,
    LENGTH_ERRORS,
    EXCEPTIONS,
    TIMEOUTS
}
