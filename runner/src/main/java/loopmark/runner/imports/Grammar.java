package loopmark.runner.imports;

import static loopmark.runner.imports.Field.AT_PERCENTILE;
import static loopmark.runner.imports.Field.BAD_STATUS;
import static loopmark.runner.imports.Field.BYTES;
import static loopmark.runner.imports.Field.CONNECTIONS;
import static loopmark.runner.imports.Field.CONNECT_ERRORS;
import static loopmark.runner.imports.Field.ELAPSED;
import static loopmark.runner.imports.Field.ERRORED;
import static loopmark.runner.imports.Field.EXCEPTIONS;
import static loopmark.runner.imports.Field.FAILED;
import static loopmark.runner.imports.Field.LENGTH_ERRORS;
import static loopmark.runner.imports.Field.MAX;
import static loopmark.runner.imports.Field.MEAN;
import static loopmark.runner.imports.Field.PERCENTILE;
import static loopmark.runner.imports.Field.READ_ERRORS;
import static loopmark.runner.imports.Field.REQUESTS;
import static loopmark.runner.imports.Field.RPS;
import static loopmark.runner.imports.Field.STATUS_5XX;
import static loopmark.runner.imports.Field.TIMEOUTS;
import static loopmark.runner.imports.Field.WRITE_ERRORS;
import static loopmark.runner.imports.Tool.AB;
import static loopmark.runner.imports.Tool.H2LOAD;
import static loopmark.runner.imports.Tool.WRK;

import java.util.List;
import loopmark.runner.imports.Rule.Kind;

/** The lines that matter in each tool's output, after runs of white space have become one space. */
final class Grammar {
    static final List<Rule> RULES = List.of(
            Rule.of(WRK, Kind.START, "Running \\S{1,20} test @", ""),
            figures(WRK, "\\d{1,9} threads and ", "(COUNT) connections", CONNECTIONS),
            figures(WRK, "Latency (?=[-\\d])", "(TIME) TIME (TIME)", MEAN, MAX),
            Rule.of(WRK, Kind.OTHER_PERCENTILES_FOLLOW, "Latency Distribution \\(HdrHistogram - Uncorrected", ""),
            Rule.of(WRK, Kind.PERCENTILES_FOLLOW, "Latency Distribution(?=$| \\(Hdr| 50)", ""),
            Rule.of(WRK, Kind.PERCENTILE, "(?=[\\d.]{2,7}% -?[\\dn])", "(NUMBER)% (TIME)", PERCENTILE, AT_PERCENTILE),
            figures(WRK, "(?=[\\d,.]{1,20} requests in \\d)", "(COUNT) requests in (TIME)", REQUESTS, ELAPSED),
            figures(
                    WRK,
                    "Socket errors: ",
                    "connect (COUNT), read (COUNT), write (COUNT), timeout (COUNT)",
                    CONNECT_ERRORS,
                    READ_ERRORS,
                    WRITE_ERRORS,
                    TIMEOUTS),
            figures(WRK, "Non-2xx or 3xx responses: ", "(COUNT)", BAD_STATUS),
            figures(WRK, "Requests/sec: ", "(NUMBER)(?![\\p{L}\\d]| \\d{3}\\b)", RPS),
            Rule.of(WRK, Kind.ABORT, "unable to (?:connect to|resolve) \\S+:\\w+ ", ""),
            Rule.of(AB, Kind.START, "This is ApacheBench", ""),
            figures(AB, "Server Software:", ""),
            figures(AB, "Concurrency Level: ", "(COUNT)", CONNECTIONS),
            figures(AB, "Time taken for tests: ", "(TIME)", ELAPSED),
            figures(AB, "Complete requests: ", "(COUNT)", REQUESTS),
            figures(AB, "Failed requests: ", "(COUNT)", FAILED),
            figures(
                    AB,
                    "\\(Connect: ",
                    "(COUNT), Receive: (COUNT), Length: (COUNT), Exceptions: (COUNT)",
                    CONNECT_ERRORS,
                    READ_ERRORS,
                    LENGTH_ERRORS,
                    EXCEPTIONS),
            figures(AB, "Write errors: ", "(COUNT)", WRITE_ERRORS),
            figures(AB, "Non-2xx responses: ", "(COUNT)", BAD_STATUS),
            figures(AB, "Total transferred: ", "(COUNT)", BYTES),
            figures(AB, "Requests per second: ", "(NUMBER)(?![\\p{L}\\d]| \\d{3}\\b)", RPS),
            figures(AB, "Time per request: (?=[^(]{1,30}\\(mean\\))", "(TIME)", MEAN),
            Rule.of(AB, Kind.PERCENTILES_FOLLOW, "Percentage of the requests served", ""),
            Rule.of(AB, Kind.PERCENTILE, "(?=\\d{2,3}% \\d)", "(COUNT)% (COUNT)", PERCENTILE, AT_PERCENTILE),
            Rule.of(AB, Kind.ABORT, "(?:apr_\\w{1,30}(?:\\(\\))?: |Test aborted after \\d)", ""),
            Rule.of(H2LOAD, Kind.START, "starting benchmark\\.\\.\\.", ""),
            figures(H2LOAD, "finished in (?=\\d\\S{0,20} ?\\S{0,3}, \\d)", "(TIME), (NUMBER) req/s", ELAPSED, RPS),
            figures(
                    H2LOAD,
                    "requests: (?=\\S{1,20} total)",
                    "COUNT total, COUNT started, (COUNT) done, COUNT succeeded, (COUNT) failed, (COUNT) errored, "
                            + "(COUNT) timeout",
                    REQUESTS,
                    FAILED,
                    ERRORED,
                    TIMEOUTS),
            figures(
                    H2LOAD,
                    "status codes: (?=\\S{1,20} 2xx)",
                    "COUNT 2xx, COUNT 3xx, (COUNT) 4xx, (COUNT) 5xx",
                    BAD_STATUS,
                    STATUS_5XX),
            figures(H2LOAD, "time for request: ", "TIME (TIME) (TIME)", MAX, MEAN));

    private Grammar() {}

    private static Rule figures(Tool tool, String label, String rest, Field... fields) {
        return Rule.of(tool, Kind.FIGURES, label, rest, fields);
    }
}
