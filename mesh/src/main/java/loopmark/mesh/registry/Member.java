package loopmark.mesh.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import loopmark.core.cli.HostPort;

/** A provider agent's offer of one service: the key {@code /dubbomesh/<service>/<host>:<port>} and its value. */
public record Member(String service, HostPort address, int weight) {
    public static final int MAX_WEIGHT = 1_000_000;

    static final String PREFIX = "/dubbomesh/";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** Throws IllegalArgumentException with what is wrong. */
    static Member parse(String key, String value) {
        int slash = key.lastIndexOf('/');
        if (slash <= PREFIX.length()) {
            throw new IllegalArgumentException("it is not " + PREFIX + "SERVICE/HOST:PORT");
        }
        return new Member(
                key.substring(PREFIX.length(), slash), HostPort.parse(key.substring(slash + 1)), weight(value));
    }

    String key() {
        return PREFIX + service + "/" + address;
    }

    String value() {
        return JSON.createObjectNode().put("weight", weight).toString();
    }

    private static int weight(String value) {
        JsonNode weight;
        try {
            weight = JSON.readTree(value).path("weight");
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("its value is not JSON", e);
        }
        if (!weight.isInt() || weight.intValue() < 1 || weight.intValue() > MAX_WEIGHT) {
            throw new IllegalArgumentException("its weight is not a whole number from 1 to " + MAX_WEIGHT);
        }
        return weight.intValue();
    }
}
