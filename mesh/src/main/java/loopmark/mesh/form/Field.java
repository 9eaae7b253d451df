package loopmark.mesh.form;

import loopmark.mesh.call.BadCall;
import loopmark.mesh.call.Operation;

/** The fields of a call's form, and the errors that both decoders give. */
enum Field {
    INTERFACE("interface"),
    METHOD("method"),
    TYPES("parameterTypesString"),
    PARAMETER("parameter");

    final String key;

    Field(String key) {
        this.key = key;
    }

    BadCall missing() {
        return new BadCall("the form has no field " + key);
    }

    static BadCall badEscape() {
        return new BadCall("bad percent-encoding: each % needs two hexadecimal digits");
    }

    static BadCall otherSignature() {
        return new BadCall("only methods that take one string can be called: " + TYPES.key + " must be "
                + Operation.PARAMETER_TYPES);
    }
}
