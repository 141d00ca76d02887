// Undoes picture/encoding.py.

const ARRAY_TYPES = { uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array, float32: Float32Array };

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function decode(packed) {
  const stream = new Response(bytesOf(packed)).body.pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const headerLength = new DataView(buffer).getUint32(0, true);
  const withArrays = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value.$array)) {
      const [type, start, length] = value.$array;
      return new ARRAY_TYPES[type](buffer, 4 + headerLength + start, length);
    }
    for (const key of Object.keys(value)) value[key] = withArrays(value[key]);
    return value;
  };
  return withArrays(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength))));
}
