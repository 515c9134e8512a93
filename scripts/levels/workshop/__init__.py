"""What the levels are made with: shapes, materials, props, markup and a glTF writer.

Metres and degrees; X is east, Y up and Z south. A prop stands on y = 0 and faces +Z, and one that hangs on a wall has
its back at z = 0. A yaw of 90 turns it to face east. Props are cached, so that every copy shares one mesh.
"""
