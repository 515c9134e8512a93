// Finds a route on a navmesh that navai exported, with `npm install recast-navigation`.
//     node recast_navigation.mjs level.bin -21,0,0 13,0,9
import { readFileSync } from "node:fs";
import { importNavMesh, init, NavMeshQuery } from "recast-navigation";

const [file, ...places] = process.argv.slice(2);
const [start, goal] = places.map((place) => place.split(",").map(Number)).map(([x, y, z]) => ({ x, y, z }));

await init();
const { navMesh } = importNavMesh(new Uint8Array(readFileSync(file)));
const query = new NavMeshQuery(navMesh);
// The table beside the file has the areas' costs. It also lists each door's polygons, for `navMesh.setPolyFlags`.
const { areas } = JSON.parse(readFileSync(`${file}.json`, "utf8"));
for (const { id, cost } of areas) query.defaultFilter.setAreaCost(id, cost);
const { success, error, path } = query.computePath(start, goal);
if (!success) throw new Error(error.name);
console.log(JSON.stringify(path.map(({ x, y, z }) => [x, y, z])));
