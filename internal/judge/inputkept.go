package judge

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
	"github.com/tickproof/tickproof/spec"
)

const ruleInputKept = "PORT-INPUT-KEPT"

// noteChangedInput remembers the first request of a check whose input the codec wrote into.
func (t *Trial) noteChangedInput(request port.Request, outcome port.Outcome) {
	if t.changedInput == nil && outcome.Keys[wire.KeyInputChanged] == "1" {
		t.changedInput = &request
	}
}

// checkInputKept fails a check that has passed if the codec wrote into an input on
// the way. A check that has failed anyway keeps its own cause, so that this fault hides no other.
func (t *Trial) checkInputKept(r Result) Result {
	request := t.changedInput
	if t.changedInput = nil; request == nil || r.Status != Pass || r.Level != spec.Lossless {
		return r
	}
	if r.op = codec.Encode; request.Op != codec.Decode {
		return r.fail(InputChanged, "the encoder writes into the rows that it is given", ruleInputKept, t.inputEvidence(noRow))
	}
	r.op = codec.Decode
	evidence := t.streamEvidence(request.Payload)
	return r.fail(InputChanged, "the decoder writes into the stream that it is given", ruleInputKept, evidence)
}
