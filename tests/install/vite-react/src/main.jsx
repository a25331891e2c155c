import "nodefit/element";
import { readSnapshot } from "nodefit";
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

function Guide() {
  const [memory, setMemory] = useState("8Gi");
  const [heard, setHeard] = useState("");
  const [asked, setAsked] = useState("");
  const ask = async () => {
    const cluster = await readSnapshot((await fetch("neighbour.json")).body);
    setAsked(cluster.check({ workloads: [{ requests: { memory } }] }).verdict);
  };
  return (
    <>
      <section id="calculator">
        <nodefit-planner compact calculator-src="mimir.yaml" />
      </section>
      <section id="planner">
        <nodefit-planner
          compact
          snapshot-src="neighbour.json"
          cpu="100m"
          memory={memory}
          replicas="1"
          onnodefit-report={(event) => setHeard(event.detail.verdict)}
        />
      </section>
      <button type="button" onClick={() => setMemory("4Gi")}>
        Halve it
      </button>
      <button type="button" onClick={ask}>
        Ask the API
      </button>
      <p>Event: {heard}</p>
      <p>API: {asked}</p>
    </>
  );
}

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <Guide />
  </StrictMode>,
);
