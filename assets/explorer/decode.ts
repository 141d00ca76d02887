// Undoes picture/encoding.py.

const ARRAY_TYPES = { uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array, float32: Float32Array };

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?: typeof bytesOf }; // far quicker, where the browser has it
  if (fromBase64) return fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export const decode = <T>(packed: string) => unpack<T>(bytesOf(packed));

export async function unpack<T>(bytes: BodyInit): Promise<T> {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const headerLength = new DataView(buffer).getUint32(0, true);
  const withArrays = (value: unknown): unknown => {
    if (value === null || typeof value !== "object") return value;
    const parts = value as Record<string, unknown>;
    if (Array.isArray(parts.$array)) {
      const [type, start, length] = parts.$array as [keyof typeof ARRAY_TYPES, number, number];
      return new ARRAY_TYPES[type](buffer, 4 + headerLength + start, length);
    }
    for (const key of Object.keys(parts)) parts[key] = withArrays(parts[key]);
    return parts;
  };
  return withArrays(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, headerLength)))) as T;
}
